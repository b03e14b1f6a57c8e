import { legacyRestRouter } from '@a2a-js/sdk/compat/v0_3/server/express';
import type { User } from '@a2a-js/sdk/server';
import express from 'express';
import { type Failure, failureOf, invalidField, nothingAnswers, Refusal } from '../protocol/errors.js';
import { checkLegacyRest } from '../protocol/legacy-requests.js';
import type { Dispatch } from '../protocol/operations.js';
import { type Exchange, echo } from './exchange.js';
import { type LegacyCall, legacyHandler } from './legacy-handler.js';

// The SDK's translators for HTTP+JSON of version 0.3 come only inside an Express router. It hands each request's user
// on to the handler, so the user is what names the call.
const calls = new WeakMap<object, LegacyCall>();
const app = express()
  .disable('x-powered-by')
  .disable('etag')
  .use(
    legacyRestRouter({
      requestHandler: legacyHandler((context) => calls.get(context.user as User) as LegacyCall),
      userBuilder: async (request) => request as never,
    }),
  );

const errorJson = ({ jsonRpc, message }: Failure) => JSON.stringify({ code: jsonRpc, message });

/** HTTP+JSON of version 0.3. `path` is what follows the agent's address. */
export async function serveLegacyRest(exchange: Exchange, dispatch: Dispatch, agent: string | undefined, path: string) {
  const { request, response, headers, onGone, limits, query } = exchange;
  const refuse = (error: unknown) => {
    const failure = failureOf(error);
    if (response.headersSent) response.write(`event: error\ndata: ${errorJson(failure)}\n\n`);
    else exchange.send(failure.http, 'application/json', errorJson(failure), failure.headers);
  };
  // The translator would turn the host's own refusals into internal errors, and sends nothing once they have been sent.
  const refusing = (error: unknown): never => {
    if (error instanceof Refusal) refuse(error);
    throw error;
  };
  const watched: Dispatch = async (incoming) => {
    const outcome = await dispatch(incoming).catch(refusing);
    const echoExtensions = () => {
      if (!response.headersSent) response.setHeaders(new Map(Object.entries(echo(outcome.extensions(), '0.3'))));
    };
    async function* paced(groups: AsyncIterable<string[]>) {
      try {
        for await (const group of exchange.paced(groups, (text) => response.headersSent && response.write(text))) {
          echoExtensions();
          yield group;
        }
      } catch (error) {
        if (!response.headersSent) refusing(error);
        refuse(error);
      }
    }
    if (typeof outcome.result !== 'string') return { ...outcome, result: paced(outcome.result) };
    echoExtensions();
    return outcome;
  };
  try {
    const body = await exchange.json();
    const historyLength = checkLegacyRest(body ?? {}, limits.nesting).configuration?.historyLength;
    calls.set(request, { dispatch: watched, source: { agent, headers, onGone }, historyLength });
    headers['a2a-version'] = '0.3';
    Object.assign(request, { body, url: query ? `${path}?${query}` : path });
    await new Promise<void>((resolve, reject) => {
      onGone(resolve);
      // The router's only error of its own is for a path that it cannot decode.
      const unanswered = (error: unknown) =>
        reject(error ? invalidField('path', 'is not percent-encoded correctly') : nothingAnswers(request));
      app(request as never, response as never, unanswered);
    });
  } catch (error) {
    refuse(error);
  }
}
