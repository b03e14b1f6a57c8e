import { type Message, SendMessageRequest, type Task } from '@a2a-js/sdk';
import type { RequestContext } from '@a2a-js/sdk/server';
import { traceHeaders } from '../net/trace.js';
import type { Directory } from './auth/directory.js';
import { responseFromWire } from './protocol/codec.js';
import type { Dispatch } from './protocol/operations.js';

/** Another agent of the same host, as one task sees it. */
export interface Colleague {
  sendMessage(request: SendMessageRequest, options?: { signal?: AbortSignal | undefined }): Promise<Task | Message>;
}

/**
 * Calls an agent in the tenant, and in the name, of the caller whose task asks. It needs no credential and no scope:
 * the operator's own code chooses whom to call. `dispatch` is therefore the one behind the gate.
 */
export function colleague(
  dispatch: Dispatch,
  directory: Directory,
  name: string,
  { context }: RequestContext,
): Colleague {
  const tenant = context.tenant ?? '';
  const scope = { agent: directory.agent(tenant, name).name, tenant, caller: context.user?.userName ?? '' };
  return {
    async sendMessage(request, { signal } = {}) {
      signal?.throwIfAborted();
      const { result } = await dispatch({
        operation: 'SendMessage',
        params: SendMessageRequest.toJSON(request),
        version: '1.0',
        agent: name,
        scope,
        headers: { ...traceHeaders(), 'a2a-version': '1.0', 'a2a-extensions': request.message?.extensions.join(',') },
        onGone: (listener) => (signal?.aborted ? listener() : signal?.addEventListener('abort', listener)),
      });
      return responseFromWire(JSON.parse(result as string)).payload?.value as Task | Message;
    },
  };
}
