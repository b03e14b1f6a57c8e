import type { TransportFactory } from '@a2a-js/sdk/client';
import { createParser } from 'eventsource-parser';
import { type Dispatcher, request } from 'undici';
import { isObject } from '../protocol/requests.js';
import { type Link, type LinkOptions, transportOver } from './link.js';
import { dispatcherFor, unreachable } from './reach.js';

// The SDK's own transport goes through `fetch` and web streams, which take several times as long as the rest of a call.

/** The largest reply, or event of a stream: a task at the host's default limit, with room to spare. */
const MOST_CHARACTERS = 300 * 2 ** 20;

type Response = Dispatcher.ResponseData;

const tooLarge = () => new Error(`The agent's reply is larger than the limit of ${MOST_CHARACTERS} characters.`);

async function* textOf({ body }: Response): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const bytes of body) yield decoder.decode(bytes, { stream: true });
}

async function* eventsOf(response: Response): AsyncGenerator<string> {
  const events: string[] = [];
  const parser = createParser({
    maxBufferSize: MOST_CHARACTERS,
    onEvent: ({ data }) => data && events.push(data),
    onError({ type }) {
      if (type === 'max-buffer-size-exceeded') throw tooLarge();
    },
  });
  for await (const text of textOf(response)) {
    parser.feed(text);
    yield* events.splice(0);
  }
  // Some servers close the stream without the blank line that ends its last event.
  parser.feed('\n\n');
  yield* events;
}

async function wholeOf(response: Response): Promise<string> {
  let whole = '';
  for await (const text of textOf(response)) {
    whole += text;
    if (whole.length > MOST_CHARACTERS) throw tooLarge();
  }
  return whole;
}

function parse(json: string, id: number, { statusCode }: Response): unknown {
  let reply: unknown;
  try {
    reply = JSON.parse(json);
  } catch {
    // Said below, with the status, which tells more than the parser could.
  }
  // An error may have no id, if the request could not be read.
  if (isObject(reply) && reply.jsonrpc === '2.0' && (isObject(reply.error) || reply.id === id)) return reply;
  throw new Error(
    `The agent answered HTTP ${statusCode} with what is no JSON-RPC reply to the call: ${json.slice(0, 200)}`,
  );
}

/** A transport for the official SDK's client that speaks JSON-RPC of version 1.0. It follows no redirect. */
export async function jsonRpcTransport(url: string, options: LinkOptions): Promise<TransportFactory> {
  const dispatcher = await dispatcherFor(options.tls, options.addresses);
  let lastId = 0;
  const link: Link = async function* ({ method, params, isStream }, given, signal) {
    const id = ++lastId;
    const response = await request(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        accept: isStream ? 'text/event-stream' : 'application/json',
        ...given,
      },
      body: JSON.stringify({ jsonrpc: '2.0', id, method, params }),
      dispatcher,
      signal,
      // A blocking call lasts as long as its task.
      headersTimeout: method === 'SendMessage' ? 0 : undefined,
    }).catch((cause) => {
      signal?.throwIfAborted();
      throw unreachable(url, cause);
    });
    if (!String(response.headers['content-type']).startsWith('text/event-stream')) {
      yield parse(await wholeOf(response), id, response);
    } else {
      for await (const json of eventsOf(response)) yield parse(json, id, response);
    }
  };
  return transportOver(link, 'JSONRPC', options);
}
