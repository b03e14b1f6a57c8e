import { type RequestContext, type RequestHeaders, STATE_HEADERS_KEY } from '@a2a-js/sdk/server';
import { isTracing, traced } from '../../net/trace.js';

/** Runs an executor in a span that continues its caller's trace. */
export function inTrace(agent: string, request: RequestContext, execute: () => Promise<void>): Promise<void> {
  if (!isTracing()) return execute();
  const from = (request.context.state.get(STATE_HEADERS_KEY) ?? {}) as RequestHeaders;
  const attributes = {
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.agent.name': agent,
    'a2a.task.id': request.taskId,
  };
  return traced(`invoke_agent ${agent}`, { kind: 'SERVER', attributes, from }, execute);
}
