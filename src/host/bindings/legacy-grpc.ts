import { LegacyA2AService, legacyGrpcService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
import { UserBuilder } from '@a2a-js/sdk/server/grpc';
import type { Server, ServerWritableStream, sendUnaryData } from '@grpc/grpc-js';
import type { Limits } from '../options.js';
import type { Incoming } from '../protocol/admit.js';
import type { Dispatch, Outcome } from '../protocol/operations.js';
import { drained } from './drained.js';
import { echo } from './exchange.js';
import { grpcStatus, metadataOf, notBeingRead } from './grpc-status.js';
import { legacyHandler } from './legacy-handler.js';

type GrpcCall = ServerWritableStream<{ configuration?: { historyLength: number } }, unknown>;

/** Protobuf of 0.3 cannot leave `historyLength` unset, so there 0 sets no limit. */
function withoutZeroLimit(incoming: Incoming): Incoming {
  if (incoming.operation !== 'GetTask') return incoming;
  const params = incoming.params as { historyLength?: number };
  return { ...incoming, params: { ...params, historyLength: params.historyLength || undefined } };
}

/**
 * Does for one call what the translator does not: it echoes no extension, gives the host's refusals no status of their
 * own, and writes whether or not the caller reads. `respond` is absent for a stream.
 */
function attend(call: GrpcCall, respond: sendUnaryData<unknown> | undefined, dispatch: Dispatch, limits: Limits) {
  const sendMetadata = call.sendMetadata.bind(call);
  call.sendMetadata = () => {};
  const begin = ({ extensions }: Outcome) => sendMetadata(metadataOf(echo(extensions(), '0.3')));
  let refusal: unknown;

  async function* paced(incoming: Incoming) {
    try {
      const outcome = await dispatch(incoming);
      let started = false;
      for await (const group of outcome.result as AsyncIterable<string[]>) {
        if (!started) begin(outcome);
        started = true;
        yield group;
        if (call.writableNeedDrain && !(await drained(call, limits.stalledReaderMs))) throw notBeingRead();
      }
    } catch (error) {
      call.emit('error', grpcStatus(error));
    }
  }
  const attended: Dispatch = async (incoming) => {
    if (!respond) return { result: paced(incoming), extensions: () => [] };
    try {
      const outcome = await dispatch(withoutZeroLimit(incoming));
      begin(outcome);
      return outcome;
    } catch (error) {
      refusal = error;
      throw error;
    }
  };
  const reply: sendUnaryData<unknown> = (error, value) => respond?.(refusal ? grpcStatus(refusal) : error, value);
  return { attended, reply };
}

/** Adds the gRPC service of version 0.3, through the SDK's translators. It has no tenant field, so it serves one agent. */
export function addLegacyService(
  server: Server,
  dispatch: Dispatch,
  limits: Limits,
  sourceOf: (call: GrpcCall) => Pick<Incoming, 'agent' | 'headers' | 'onGone'>,
): void {
  const methods = Object.keys(LegacyA2AService).map((name) => [
    name,
    (call: GrpcCall, respond?: sendUnaryData<unknown>) => {
      const { attended, reply } = attend(call, respond, dispatch, limits);
      const historyLength = call.request.configuration?.historyLength;
      // The translator's idea of the caller is not used: the dispatch admits the call from its metadata.
      const requestHandler = legacyHandler(() => ({ dispatch: attended, source: sourceOf(call), historyLength }));
      const service = legacyGrpcService({ requestHandler, userBuilder: UserBuilder.noAuthentication });
      service[name]?.(call as never, reply as never);
    },
  ]);
  server.addService(LegacyA2AService, Object.fromEntries(methods));
}
