import { EventEmitter } from 'node:events';
import type { Task } from '@a2a-js/sdk';
import type { A2AError } from '@a2a-js/sdk/errors';
import type { AgentExecutionEvent, ExecutionEventBus, RequestContext } from '@a2a-js/sdk/server';

/** The key in the call context's state. A string, so that an agent may bring its own copy of this package. */
export const EXTRAS_KEY = 'citewire.host';

/** What this host offers an executor beyond the SDK's interface. */
export interface Extras {
  signal(): AbortSignal;
  contextTasks(limit: number): Promise<Task[]>;
  refuse(error: A2AError): Promise<boolean>;
}

const extrasOf = ({ context }: RequestContext) => context?.state.get(EXTRAS_KEY) as Extras | undefined;

/**
 * Fires when an executor's work is no longer wanted: its task was canceled or taken over, or the host is stopping.
 * Under another host it never fires.
 */
export function abortSignal(requestContext: RequestContext): AbortSignal {
  return extrasOf(requestContext)?.signal() ?? new AbortController().signal;
}

/** The caller's completed tasks with this agent in the same context, latest first. Under another host there are none. */
export async function contextTasks(requestContext: RequestContext, limit = 10): Promise<Task[]> {
  return extrasOf(requestContext)?.contextTasks(limit) ?? [];
}

/**
 * Answers a message with a protocol error, and keeps nothing of it. False, and without effect, once the executor has
 * published anything, for a task that resumes, and under another host.
 */
export async function refuse(requestContext: RequestContext, error: A2AError): Promise<boolean> {
  return extrasOf(requestContext)?.refuse(error) ?? false;
}

/** The bus of one call of an executor. The host is not among its listeners, so removing those loses no event. */
export class Bus extends EventEmitter implements ExecutionEventBus {
  constructor(
    private readonly onEvent: (event: AgentExecutionEvent) => void,
    private readonly onFinished: () => void = () => {},
  ) {
    super();
  }

  publish(event: AgentExecutionEvent): void {
    this.onEvent(event);
    this.emit('event', event);
  }

  finished(): void {
    this.onFinished();
    this.emit('finished');
  }
}
