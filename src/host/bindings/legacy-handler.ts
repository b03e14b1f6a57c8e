import { AgentCard, type StreamResponse } from '@a2a-js/sdk';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import type { Incoming } from '../protocol/admit.js';
import type { Dispatch, Operation } from '../protocol/operations.js';
import { CODECS } from './codecs.js';

/** The translators look at the card only to see whether to refuse a call early. The dispatch decides that. */
const ANY_CARD = AgentCard.fromJSON({
  capabilities: { streaming: true, pushNotifications: true },
  supportedInterfaces: [{ protocolBinding: 'GRPC', protocolVersion: '0.3' }],
});

/**
 * The host as the SDK's translators of version 0.3 expect it, for one call. They turn the request into that of 1.0,
 * which is then admitted and checked like any other.
 */
export function legacyHandler(
  dispatch: Dispatch,
  source: Pick<Incoming, 'agent' | 'headers' | 'onGone'>,
): A2ARequestHandler {
  async function run(operation: Operation, request: unknown) {
    const params = CODECS[operation].request.toJSON(request as never);
    return (await dispatch({ ...source, operation, params, version: '0.3' })).result;
  }
  const unary =
    <Response>(operation: Operation) =>
    async (request: unknown) =>
      CODECS[operation].response(JSON.parse((await run(operation, request)) as string)) as Response;
  const streaming = (operation: Operation) =>
    async function* (request: unknown) {
      for await (const group of await run(operation, request)) {
        for (const json of group) yield CODECS[operation].response(JSON.parse(json)) as StreamResponse;
      }
    };
  return {
    getAgentCard: async () => ANY_CARD,
    sendMessage: async (request) => (await unary<StreamResponse>('SendMessage')(request)).payload?.value as never,
    sendMessageStream: streaming('SendStreamingMessage'),
    resubscribe: streaming('SubscribeToTask'),
    getTask: unary('GetTask'),
    listTasks: unary('ListTasks'),
    cancelTask: unary('CancelTask'),
    createTaskPushNotificationConfig: unary('CreateTaskPushNotificationConfig'),
    // In 0.3 the configuration's id is optional, and one that was given none has its task's.
    getTaskPushNotificationConfig: (request) =>
      unary<never>('GetTaskPushNotificationConfig')({ ...request, id: request.id || request.taskId }),
    listTaskPushNotificationConfigs: unary('ListTaskPushNotificationConfigs'),
    deleteTaskPushNotificationConfig: unary('DeleteTaskPushNotificationConfig'),
    getAuthenticatedExtendedAgentCard: unary('GetExtendedAgentCard'),
  };
}
