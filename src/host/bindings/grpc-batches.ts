import { ServerInterceptingCall, type ServerInterceptor } from '@grpc/grpc-js';

// grpc-js waits for the socket after each message, which makes a stream of small chunks several times slower than it
// need be. So the binding writes lists of messages, and this sends each list without a pause.

/** A stream queues up to 16 lists, so this also bounds what is held for a slow reader. */
const BATCH_CHARACTERS = 32 * 1024;

export function* batchesOf(responses: readonly string[]): Generator<string[]> {
  let start = 0;
  let size = 0;
  for (const [index, response] of responses.entries()) {
    size += response.length;
    if (size < BATCH_CHARACTERS && index < responses.length - 1) continue;
    yield responses.slice(start, index + 1);
    start = index + 1;
    size = 0;
  }
}

class BatchingCall extends ServerInterceptingCall {
  override sendMessage(written: unknown, callback: () => void): void {
    const messages = Array.isArray(written) ? written : [written];
    for (const [index, message] of messages.entries()) {
      super.sendMessage(message, index === messages.length - 1 ? callback : () => {});
    }
  }
}

export const sendBatches: ServerInterceptor = (method, call) =>
  method.responseStream ? new BatchingCall(call) : (call as ServerInterceptingCall);
