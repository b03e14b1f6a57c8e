import {
  AgentCard,
  CancelTaskRequest,
  DeleteTaskPushNotificationConfigRequest,
  GetExtendedAgentCardRequest,
  GetTaskPushNotificationConfigRequest,
  GetTaskRequest,
  ListTaskPushNotificationConfigsRequest,
  ListTaskPushNotificationConfigsResponse,
  ListTasksRequest,
  ListTasksResponse,
  SendMessageRequest,
  SubscribeToTaskRequest,
  TaskPushNotificationConfig,
} from '@a2a-js/sdk';
import { responseFromWire, taskFromWire } from '../protocol/codec.js';
import type { Operation } from '../protocol/operations.js';

interface Codec {
  /** From the SDK's object to wire JSON. */
  request: { toJSON(request: never): unknown };
  /** From wire JSON to the SDK's object. For a stream, one response. */
  response(wire: unknown): unknown;
}

function listFromWire(wire: unknown): ListTasksResponse {
  // Protobuf's JSON leaves an empty list out, and Go writes null for it.
  const { tasks, ...page } = wire as { tasks?: unknown[] | null };
  return { ...ListTasksResponse.fromJSON(page), tasks: (tasks ?? []).map(taskFromWire) };
}

/** For the bindings that go through the SDK's objects: gRPC, and the translators of version 0.3. */
export const CODECS: Record<Operation, Codec> = {
  SendMessage: { request: SendMessageRequest, response: responseFromWire },
  SendStreamingMessage: { request: SendMessageRequest, response: responseFromWire },
  SubscribeToTask: { request: SubscribeToTaskRequest, response: responseFromWire },
  GetTask: { request: GetTaskRequest, response: taskFromWire },
  ListTasks: { request: ListTasksRequest, response: listFromWire },
  CancelTask: { request: CancelTaskRequest, response: taskFromWire },
  CreateTaskPushNotificationConfig: {
    request: TaskPushNotificationConfig,
    response: TaskPushNotificationConfig.fromJSON,
  },
  GetTaskPushNotificationConfig: {
    request: GetTaskPushNotificationConfigRequest,
    response: TaskPushNotificationConfig.fromJSON,
  },
  ListTaskPushNotificationConfigs: {
    request: ListTaskPushNotificationConfigsRequest,
    response: ListTaskPushNotificationConfigsResponse.fromJSON,
  },
  DeleteTaskPushNotificationConfig: { request: DeleteTaskPushNotificationConfigRequest, response: () => ({}) },
  GetExtendedAgentCard: { request: GetExtendedAgentCardRequest, response: AgentCard.fromJSON },
};
