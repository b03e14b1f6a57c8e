import { Role, Task, TaskState } from '@a2a-js/sdk';
import type { AgentExecutor, ExecutionEventBus, RequestContext } from '@a2a-js/sdk/server';
import { CitewireError } from '../contract/errors.js';
import type { Emission, Hop } from '../contract/hop.js';
import { EXTENSION_URI } from '../contract/recognise.js';
import type { Report } from '../contract/report.js';
import { Outgoing } from './outgoing.js';
import { parcelOf } from './parts.js';
import { rejection } from './rejection.js';

/** The hop of a request, with the report on what it received. */
export type Citations = Hop & { readonly received: Report };

export interface WrapOptions {
  openHop(request: RequestContext): Promise<Hop>;
  /** Called with each signed answer before it is published, to keep a record of it. */
  onAnswer?(emission: Emission, request: RequestContext): unknown;
}

const citations = new WeakMap<RequestContext, Citations>();

/** Inside a wrapped executor: the envelopes that came with the request, their verdicts, and the way to add more. */
export function citationsOf(request: RequestContext): Citations {
  const found = citations.get(request);
  if (!found) throw new CitewireError('invalid_option', 'This request did not pass through withCitations.');
  return found;
}

/** Takes in the request's message and, for a task that resumes, those that came before it. */
async function receiveAll(hop: Hop, { task, userMessage }: RequestContext): Promise<void> {
  const earlier = (task?.history ?? []).filter(
    ({ role, messageId }) => role === Role.ROLE_USER && messageId !== userMessage.messageId,
  );
  for (const message of [...earlier, userMessage]) await hop.receive(parcelOf(message));
}

/** The bus as the executor sees it. It is told that the executor has finished only when the answer has gone out. */
function through(bus: ExecutionEventBus, outgoing: Outgoing, finish: () => void): ExecutionEventBus {
  const overrides: Partial<ExecutionEventBus> = {
    publish: (event) => outgoing.publish(event),
    finished: () => (outgoing.done ? void outgoing.done.then(finish, () => {}) : finish()),
  };
  return new Proxy(bus, {
    get(target, name: keyof ExecutionEventBus) {
      const member = overrides[name] ?? target[name];
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

export function wrapExecutor(executor: AgentExecutor, { openHop, onAnswer }: WrapOptions): AgentExecutor {
  return {
    cancelTask: (taskId, bus) => executor.cancelTask(taskId, bus),
    async execute(request, bus) {
      const { taskId, contextId, context, userMessage } = request;
      if (context.requestedExtensions?.includes(EXTENSION_URI)) context.addActivatedExtension(EXTENSION_URI);
      const hop = await openHop(request);
      const outgoing = new Outgoing(hop, request, bus, onAnswer && ((emission) => onAnswer(emission, request)));
      const task = request.task ?? { ...Task.fromJSON({ id: taskId, contextId }), history: [userMessage] };
      try {
        await receiveAll(hop, request);
      } catch (error) {
        if (!(error instanceof CitewireError)) throw error;
        bus.publish({ kind: 'task', data: { ...task, status: rejection(request, error.message) } });
        return bus.finished();
      }

      const received = await hop.check();
      const finish = () => {
        outgoing.release();
        bus.finished();
      };
      if (hop.rejects(received)) {
        // An answer with no text of its own still shows every claim with its verdict.
        const status = { state: TaskState.TASK_STATE_COMPLETED, message: undefined, timestamp: undefined };
        outgoing.publish({ kind: 'task', data: { ...task, artifacts: [], status } });
        await outgoing.done;
        return finish();
      }

      citations.set(request, Object.assign(hop, { received }));
      try {
        await executor.execute(request, through(bus, outgoing, finish));
      } finally {
        outgoing.release();
        await outgoing.done;
      }
    },
  };
}
