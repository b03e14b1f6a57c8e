import { randomUUID } from 'node:crypto';
import { Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent, type AgentExecutor, type RequestContext } from '@a2a-js/sdk/server';
import { CitewireError } from '../contract/errors.js';
import { EXTENSION_URI } from '../contract/recognise.js';
import { abortSignal } from '../host/index.js';

/** How a turn of work ends. Parts and artifacts are wire JSON. */
export interface Outcome {
  state: 'COMPLETED' | 'INPUT_REQUIRED' | 'REJECTED' | 'FAILED';
  message?: object[];
  artifact?: { name?: string; parts: object[]; extensions?: string[] };
}

/** Tells whoever follows the task what is being done. */
export type Say = (text: string) => void;

export const refusal = (text: string): Outcome => ({ state: 'REJECTED', message: [{ text }] });

/** Whose work a request is, so that a busy model can be fair. */
export const callerOf = ({ context }: RequestContext): string =>
  JSON.stringify([context.tenant ?? '', context.user?.userName]);

/** A fault in the request itself, which its sender may be told. Any other may name the operator's files or hosts. */
const isSendersFault = (error: unknown): error is CitewireError =>
  error instanceof CitewireError && ['invalid_input', 'limit_exceeded', 'overloaded'].includes(error.code);

/** An executor around one function. Nothing but its status is published until it returns, so a rerun repeats nothing. */
export function taskExecutor(
  work: (request: RequestContext, signal: AbortSignal, say: Say) => Promise<Outcome>,
): AgentExecutor {
  return {
    async execute(request, bus) {
      const { taskId, contextId } = request;
      const setState = (state: string, parts?: object[]) => {
        const message = parts && { messageId: randomUUID(), role: 'ROLE_AGENT', taskId, contextId, parts };
        const status = { state: `TASK_STATE_${state}`, message, timestamp: new Date().toISOString() };
        bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
      };
      const fresh = Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_SUBMITTED' } });
      bus.publish(AgentEvent.task(request.task ?? { ...fresh, history: [request.userMessage] }));
      setState('WORKING');

      if (request.context.requestedExtensions?.includes(EXTENSION_URI)) {
        request.context.addActivatedExtension(EXTENSION_URI);
      }
      const signal = abortSignal(request);
      const say: Say = (text) => setState('WORKING', [{ text }]);
      const outcome = await work(request, signal, say).catch((error): Outcome | undefined => {
        if (signal.aborted) return undefined;
        if (isSendersFault(error)) return { state: 'FAILED', message: [{ text: error.message }] };
        throw error;
      });
      if (!outcome || signal.aborted) return;
      if (outcome.artifact) {
        // A fixed id, so that a rerun replaces an artifact that was stored just before a crash.
        const artifact = { ...outcome.artifact, artifactId: 'result' };
        const update = TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact, lastChunk: true });
        bus.publish(AgentEvent.artifactUpdate(update));
      }
      setState(outcome.state, outcome.message);
      bus.finished();
    },
    // The host cancels the task and fires its abort signal.
    async cancelTask() {},
  };
}
