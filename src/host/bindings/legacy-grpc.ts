import { LegacyA2AService, legacyGrpcService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
import { UserBuilder } from '@a2a-js/sdk/server/grpc';
import type { Server, ServerUnaryCall } from '@grpc/grpc-js';
import type { Incoming } from '../protocol/admit.js';
import type { Dispatch } from '../protocol/operations.js';
import { legacyHandler } from './legacy-handler.js';

type GrpcCall = ServerUnaryCall<unknown, unknown>;

/** Adds the gRPC service of version 0.3, through the SDK's translators. It has no tenant field, so it serves one agent. */
export function addLegacyService(
  server: Server,
  dispatch: Dispatch,
  sourceOf: (call: GrpcCall) => Pick<Incoming, 'agent' | 'headers' | 'onGone'>,
): void {
  const methods = Object.keys(LegacyA2AService).map((name) => [
    name,
    (call: GrpcCall, respond: unknown) => {
      // The translator's idea of the caller is not used: the dispatch admits the call from its metadata.
      const requestHandler = legacyHandler(() => ({ dispatch, source: sourceOf(call) }));
      const service = legacyGrpcService({ requestHandler, userBuilder: UserBuilder.noAuthentication });
      service[name]?.(call as never, respond as never);
    },
  ]);
  server.addService(LegacyA2AService, Object.fromEntries(methods));
}
