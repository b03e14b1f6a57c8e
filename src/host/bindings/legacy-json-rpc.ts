import { LegacyJsonRpcTransportHandler } from '@a2a-js/sdk/compat/v0_3/server';
import { ServerCallContext } from '@a2a-js/sdk/server';
import { checkLegacySend } from '../protocol/legacy-requests.js';
import type { Dispatch, Outcome } from '../protocol/operations.js';
import { type Exchange, echo, type Framing } from './exchange.js';
import type { RpcRequest } from './json-rpc.js';
import { legacyHandler } from './legacy-handler.js';

async function* oneByOne(responses: AsyncIterable<unknown>): AsyncGenerator<string[]> {
  for await (const response of responses) {
    const { result } = response as { result?: { kind: string; status?: { state: string }; final?: boolean } };
    // The stream ends here too, but the translator marks only the end of a task.
    if (result?.kind === 'status-update' && result.status?.state === 'input-required') result.final = true;
    yield [JSON.stringify(response)];
  }
}

/** JSON-RPC of version 0.3, through the SDK's translators. Errors are thrown, for the caller to send. */
export async function serveLegacyJsonRpc(
  exchange: Exchange,
  dispatch: Dispatch,
  agent: string | undefined,
  request: RpcRequest,
  frameError: Framing['error'],
): Promise<void> {
  if (request.method === 'message/send' || request.method === 'message/stream') {
    checkLegacySend(request.params, exchange.limits.nesting);
    const { configuration } = request.params as { configuration?: { blocking?: boolean } };
    // The SDK of 0.3 blocks unless it is told not to. The translator assumes the opposite.
    if (configuration) configuration.blocking ??= true;
  }
  let outcome: Outcome | undefined;
  let refusal: unknown;
  const watched: Dispatch = async (incoming) => {
    try {
      outcome = await dispatch(incoming);
      return outcome;
    } catch (error) {
      // The translator would turn the host's own refusals into internal errors.
      refusal = error;
      throw error;
    }
  };
  const source = { agent, headers: exchange.headers, onGone: exchange.onGone };
  const handler = legacyHandler(() => ({ dispatch: watched, source }));
  const response = await new LegacyJsonRpcTransportHandler(handler).handle({ ...request }, new ServerCallContext());
  if (refusal) throw refusal;
  const headers = () => echo(outcome?.extensions() ?? [], '0.3');
  if (!(Symbol.asyncIterator in response)) {
    return exchange.send(200, 'application/json', JSON.stringify(response), headers());
  }
  await exchange.stream(oneByOne(response), { response: (json) => json, error: frameError }, headers);
}
