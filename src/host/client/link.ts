import type { StreamResponse } from '@a2a-js/sdk';
import type { RequestOptions, Transport, TransportFactory } from '@a2a-js/sdk/client';
import { fromJsonRpcErrorResponse } from '@a2a-js/sdk/errors';
import { CODECS } from '../bindings/codecs.js';
import type { Operation } from '../protocol/operations.js';
import { isObject } from '../protocol/requests.js';

export interface LinkOptions {
  /** The credentials to present, by header name. It is asked before each call. */
  headers?: (() => Promise<Record<string, string>>) | undefined;
  /** The IP addresses to dial, where the host's name has been checked already. */
  addresses?: string[] | undefined;
  tls?: { ca?: string | undefined; cert?: string | undefined; key?: string | undefined } | undefined;
}

/** Makes one call, and gives its JSON-RPC responses until its stream ends. Leaving early cancels the stream. */
export type Link = (
  call: { method: Operation; params: unknown; isStream: boolean },
  headers: Record<string, string>,
  signal: AbortSignal | undefined,
) => AsyncIterable<unknown>;

/** The SDK's transport over a link. */
export function transportOver(link: Link, protocolName: string, { headers }: LinkOptions): TransportFactory {
  async function* call(method: Operation, request: unknown, options: RequestOptions | undefined, isStream: boolean) {
    const codec = CODECS[method];
    const given = Object.entries({ ...(await headers?.()), ...options?.serviceParameters });
    const all = {
      ...Object.fromEntries(given.map(([name, text]) => [name.toLowerCase(), text])),
      'a2a-version': '1.0',
    };
    const params = codec.request.toJSON(request as never);
    for await (const response of link({ method, params, isStream }, all, options?.signal)) {
      if (isObject(response) && isObject(response.error)) throw fromJsonRpcErrorResponse(response as never);
      if (!isObject(response) || !('result' in response))
        throw new Error('The agent sent what is no JSON-RPC response.');
      yield codec.response(response.result ?? {});
    }
  }
  const stream = (method: Operation) => (request: unknown, options?: RequestOptions) =>
    call(method, request, options, true) as AsyncGenerator<StreamResponse, void>;
  const unary =
    <Result>(method: Operation) =>
    async (request: unknown, options?: RequestOptions) => {
      for await (const result of call(method, request, options, false)) return result as Result;
      throw new Error(`The agent ended ${method} without a result.`);
    };
  const transport: Transport = {
    protocolName,
    protocolVersion: '1.0',
    async sendMessage(request, options) {
      const { payload } = await unary<StreamResponse>('SendMessage')(request, options);
      if (payload?.$case === 'task' || payload?.$case === 'message') return payload.value;
      throw new Error('The agent answered with neither a task nor a message.');
    },
    sendMessageStream: stream('SendStreamingMessage'),
    resubscribeTask: stream('SubscribeToTask'),
    getTask: unary('GetTask'),
    listTasks: unary('ListTasks'),
    cancelTask: unary('CancelTask'),
    createTaskPushNotificationConfig: unary('CreateTaskPushNotificationConfig'),
    getTaskPushNotificationConfig: unary('GetTaskPushNotificationConfig'),
    listTaskPushNotificationConfig: unary('ListTaskPushNotificationConfigs'),
    deleteTaskPushNotificationConfig: unary('DeleteTaskPushNotificationConfig'),
    getExtendedAgentCard: unary('GetExtendedAgentCard'),
  };
  return { protocolName, create: async () => transport };
}
