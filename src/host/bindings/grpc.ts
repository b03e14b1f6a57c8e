import type { Duplex } from 'node:stream';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import {
  type Metadata,
  type MethodDefinition,
  Server,
  ServerCredentials,
  type ServerUnaryCall,
  type ServerWritableStream,
  type sendUnaryData,
} from '@grpc/grpc-js';
import type { Limits } from '../options.js';
import type { Incoming } from '../protocol/admit.js';
import { Refusal } from '../protocol/errors.js';
import type { Dispatch, Operation } from '../protocol/operations.js';
import { CODECS } from './codecs.js';
import { drained } from './drained.js';
import { echo } from './exchange.js';
import { batchesOf, sendBatches } from './grpc-batches.js';
import { grpcStatus, metadataOf, notBeingRead } from './grpc-status.js';
import { addLegacyService } from './legacy-grpc.js';

type GrpcCall = ServerUnaryCall<Buffer, unknown> | ServerWritableStream<Buffer, unknown>;

export interface GrpcBinding {
  accept(connection: Duplex): void;
  /** Lets the calls under way finish, for at most `ms`. */
  close(ms: number): void;
}

function sourceOf(call: {
  metadata: Metadata;
  cancelled: boolean;
  once(event: 'cancelled', listener: () => void): unknown;
  getAuthContext: GrpcCall['getAuthContext'];
}): Pick<Incoming, 'agent' | 'headers' | 'onGone' | 'certificate'> {
  const headers = Object.entries(call.metadata.toJSON()).map(([name, values]) => [name, values.join(', ')]);
  return {
    agent: undefined,
    headers: Object.fromEntries(headers),
    certificate: () => call.getAuthContext().sslPeerCertificate,
    onGone: (listener) => (call.cancelled ? listener() : call.once('cancelled', listener)),
  };
}

function addMethod(server: Server, method: MethodDefinition<unknown, unknown>, dispatch: Dispatch, limits: Limits) {
  const operation = method.path.slice(method.path.lastIndexOf('/') + 1) as Operation;
  const codec = CODECS[operation];

  function run(call: GrpcCall) {
    let params: unknown;
    try {
      params = codec.request.toJSON(method.requestDeserialize(call.request) as never);
    } catch {
      throw new Refusal(
        'INVALID_REQUEST',
        `The request is not valid protobuf, or nests far deeper than ${limits.nesting} levels.`,
      );
    }
    return dispatch({ operation, params, version: '1.0', ...sourceOf(call) });
  }

  async function unary(call: ServerUnaryCall<Buffer, unknown>, respond: sendUnaryData<unknown>) {
    try {
      const { result, extensions } = await run(call);
      call.sendMetadata(metadataOf(echo(extensions())));
      respond(null, codec.response(JSON.parse(result as string)));
    } catch (error) {
      respond(grpcStatus(error));
    }
  }

  async function streaming(call: ServerWritableStream<Buffer, unknown>) {
    try {
      const { result, extensions } = await run(call);
      let started = false;
      for await (const group of result as AsyncIterable<string[]>) {
        if (!started) call.sendMetadata(metadataOf(echo(extensions())));
        started = true;
        for (const batch of batchesOf(group)) {
          const responses = batch.map((json) => codec.response(JSON.parse(json)));
          if (call.write(responses) || (await drained(call, limits.stalledReaderMs))) continue;
          throw notBeingRead();
        }
      }
      call.end();
    } catch (error) {
      call.emit('error', grpcStatus(error));
    }
  }

  // Requests are decoded in `run`, where bad bytes can be called the caller's fault and not an internal error.
  const [handler, type] = method.responseStream ? [streaming, 'serverStream'] : [unary, 'unary'];
  server.register(method.path, handler as never, method.responseSerialize, (bytes) => bytes, type);
}

/** The gRPC binding, on connections that the host's listener hands to it. */
export function createGrpc(dispatch: Dispatch, limits: Limits): GrpcBinding {
  const server = new Server({
    'grpc.max_receive_message_length': limits.requestBytes,
    // A ping is the heartbeat of a gRPC stream.
    'grpc.keepalive_time_ms': limits.heartbeatMs,
    'grpc.keepalive_timeout_ms': limits.stalledReaderMs,
    'grpc.enable_channelz': 0,
    interceptors: [sendBatches],
  });
  for (const method of Object.values(A2AService)) addMethod(server, method as never, dispatch, limits);
  addLegacyService(server, dispatch, limits, sourceOf);
  const injector = server.createConnectionInjector(ServerCredentials.createInsecure());
  return { accept: (connection) => injector.injectConnection(connection), close: (ms) => injector.drain(ms) };
}
