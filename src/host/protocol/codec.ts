import { type Part, SendMessageRequest, StreamResponse, Task } from '@a2a-js/sdk';

// The SDK's codecs read `{"data": null}`, a valid part, as a part with no content. Every part that the host holds has
// been checked to have content, so one that comes out empty was that.

function restoreNullData(holders: readonly ({ parts: Part[] } | undefined)[]): void {
  for (const holder of holders) {
    for (const part of holder?.parts ?? []) part.content ??= { $case: 'data', value: null };
  }
}

const holdersIn = (task: Task) => [task.status?.message, ...task.history, ...task.artifacts];

export function taskFromWire(wire: unknown): Task {
  const task = Task.fromJSON(wire);
  restoreNullData(holdersIn(task));
  return task;
}

export function sendRequestFromWire(wire: unknown): SendMessageRequest {
  const request = SendMessageRequest.fromJSON(wire);
  restoreNullData([request.message]);
  return request;
}

/** Reads a SendMessageResponse too, which is a StreamResponse with fewer cases. */
export function responseFromWire(wire: unknown): StreamResponse {
  const response = StreamResponse.fromJSON(wire);
  const { payload } = response;
  if (payload?.$case === 'task') restoreNullData(holdersIn(payload.value));
  if (payload?.$case === 'message') restoreNullData([payload.value]);
  if (payload?.$case === 'statusUpdate') restoreNullData([payload.value.status?.message]);
  if (payload?.$case === 'artifactUpdate') restoreNullData([payload.value.artifact]);
  return response;
}
