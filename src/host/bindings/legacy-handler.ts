import { AgentCard, type StreamResponse } from '@a2a-js/sdk';
import type { A2ARequestHandler, ServerCallContext } from '@a2a-js/sdk/server';
import type { Incoming } from '../protocol/admit.js';
import type { Dispatch, Operation } from '../protocol/operations.js';
import { CODECS } from './codecs.js';

/** The translators look at the card only to see whether to refuse a call early. The dispatch decides that. */
const ANY_CARD = AgentCard.fromJSON({
  capabilities: { streaming: true, pushNotifications: true },
  supportedInterfaces: ['GRPC', 'HTTP+JSON'].map((protocolBinding) => ({ protocolBinding, protocolVersion: '0.3' })),
});

export interface LegacyCall {
  readonly dispatch: Dispatch;
  readonly source: Pick<Incoming, 'agent' | 'headers' | 'onGone'>;
  /** That of a message's configuration in protobuf, which the translator drops. There, 0 sets no limit. */
  readonly historyLength?: number | undefined;
}

/**
 * The host as the SDK's translators of version 0.3 expect it. They turn the request into that of 1.0, which is then
 * admitted and checked like any other.
 */
export function legacyHandler(callOf: (context: ServerCallContext) => LegacyCall): A2ARequestHandler {
  async function run(operation: Operation, request: unknown, context: ServerCallContext) {
    const { dispatch, source, historyLength } = callOf(context);
    const params = CODECS[operation].request.toJSON(request as never) as { configuration?: object };
    if (historyLength) params.configuration = { ...params.configuration, historyLength };
    return (await dispatch({ operation, params, version: '0.3', ...source })).result;
  }
  const unary =
    <Response>(operation: Operation) =>
    async (request: unknown, context: ServerCallContext) =>
      CODECS[operation].response(JSON.parse((await run(operation, request, context)) as string)) as Response;
  const streaming = (operation: Operation) =>
    async function* (request: unknown, context: ServerCallContext) {
      for await (const group of await run(operation, request, context)) {
        for (const json of group) yield CODECS[operation].response(JSON.parse(json)) as StreamResponse;
      }
    };
  return {
    getAgentCard: async () => ANY_CARD,
    sendMessage: async (...call) => (await unary<StreamResponse>('SendMessage')(...call)).payload?.value as never,
    sendMessageStream: streaming('SendStreamingMessage'),
    resubscribe: streaming('SubscribeToTask'),
    getTask: unary('GetTask'),
    listTasks: unary('ListTasks'),
    cancelTask: unary('CancelTask'),
    createTaskPushNotificationConfig: unary('CreateTaskPushNotificationConfig'),
    // In 0.3 the configuration's id is optional, and one that was given none has its task's.
    getTaskPushNotificationConfig: (request, context) =>
      unary<never>('GetTaskPushNotificationConfig')({ ...request, id: request.id || request.taskId }, context),
    listTaskPushNotificationConfigs: unary('ListTaskPushNotificationConfigs'),
    deleteTaskPushNotificationConfig: unary('DeleteTaskPushNotificationConfig'),
    getAuthenticatedExtendedAgentCard: unary('GetExtendedAgentCard'),
  };
}
