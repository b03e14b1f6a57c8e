import { hash, randomUUIDv7 } from 'node:crypto';
import { type Task, TaskState, taskStateToJSON } from '@a2a-js/sdk';
import { UnsupportedOperationError } from '@a2a-js/sdk/errors';
import canonicalize from 'canonicalize';
import { type Attachment, NO_TASK, type Scope, type TaskRow } from '../../store/index.js';
import type { Call } from '../protocol/admit.js';
import { invalidField, Refusal } from '../protocol/errors.js';
import type { SendRequest as WireRequest } from '../protocol/requests.js';
import { hostStatus, isAtRest, isPaused, isTerminal, type Received, type TaskIds } from './events.js';
import { readReferences, requestContext } from './request-context.js';
import { Run, type RunParts } from './run.js';
import { Subscription } from './subscription.js';
import { TaskView } from './task-view.js';
import { findTask, readLog } from './tasks.js';

export type SendRequest = WireRequest & {
  attachment?: Attachment;
  /** Whether the caller hears nothing until the task is at rest. */
  isBlocking?: boolean;
};

/**
 * Ids that rise with time keep an index's writes on its last pages, however large it grows. Node builds one of pieces,
 * which `toLowerCase` joins: a string in pieces makes `JSON.stringify` take three times as long over the whole message.
 */
const newId = () => randomUUIDv7().toLowerCase();

function keyOf({ agent, tenant, caller }: Scope, ...identity: unknown[]): string {
  return hash('sha256', JSON.stringify([agent, tenant, caller, ...identity]), 'base64url').slice(0, 22);
}

/** What a message says, whichever way a binding or a language ordered its keys and wrote its bytes. */
function contentOf({ parts, metadata, referenceTaskIds }: SendRequest['message']): string | undefined {
  const plain = parts.map((part) => ({ ...part, raw: part.raw && Buffer.from(part.raw, 'base64').toString('base64') }));
  // As text first, because canonical JSON has no form for half of a surrogate pair.
  return canonicalize(
    JSON.parse(JSON.stringify([plain, metadata ?? {}, referenceTaskIds]).replaceAll('\\ud', '\\\\ud')),
  );
}

/** Takes in callers' messages: each starts a task, resumes one, or turns out to be a retry. */
export class Sender {
  /** The messages on their way to disk, by key. A retry waits here for the first attempt. */
  readonly #arriving = new Map<string, Promise<unknown>>();
  isDraining = false;

  constructor(private readonly parts: RunParts) {}

  /** Resolves once the message is on disk. */
  async send(call: Call, request: SendRequest): Promise<Subscription> {
    const { messageId, taskId, contextId } = request.message;
    const key = keyOf(call.scope, messageId, taskId ?? contextId);
    while (this.#arriving.has(key)) await this.#arriving.get(key)?.catch(() => {});
    const sending = this.#send(call, request, key);
    this.#arriving.set(key, sending);
    try {
      return await sending;
    } finally {
      this.#arriving.delete(key);
    }
  }

  async #send(call: Call, request: SendRequest, firstKey: string): Promise<Subscription> {
    const { store, feed, limits } = this.parts;
    const { message } = request;
    let key = firstKey;
    // Each pass that gives no answer lost a race to another writer, whose work the next pass sees.
    for (;;) {
      const earlier = await store.message(key);
      feed.checkRoom();
      const row = earlier && (await store.task(call.scope, earlier.taskId));
      if (earlier && row) {
        const log = await readLog(store, row);
        const content = contentOf(message);
        if (key !== firstKey || contentOf(JSON.parse(log[earlier.seq - 1]?.body ?? '')) === content) {
          const view = new TaskView(row, log);
          return new Subscription(view, feed.follow(row), view.reply !== undefined || isAtRest(view.state));
        }
        // The id was used for other words. Answering with that task would lose these, so they are a new message.
        key = keyOf(call.scope, firstKey, content);
        continue;
      }
      const references =
        message.referenceTaskIds &&
        (await readReferences(store, call.scope, message.referenceTaskIds, limits.taskSize));
      const subscription = message.taskId
        ? await this.#resume(call, request, key, references, await findTask(store, call.scope, message.taskId))
        : await this.#start(call, request, key, references);
      if (subscription) return subscription;
    }
  }

  async #start(call: Call, request: SendRequest, key: string, references: References) {
    this.#checkRoom();
    const row: TaskRow = {
      id: newId(),
      agent: call.scope.agent,
      tenant: call.scope.tenant,
      caller: call.scope.caller,
      contextId: request.message.contextId ?? newId(),
      state: NO_TASK,
      statusAt: Date.now(),
      seq: 0,
      size: 0,
      fence: 0,
      writer: null,
    };
    const run = new Run(this.parts, call.agent, row, new TaskView(row));
    const { wire, event } = receive(call, request, row);
    const context = requestContext(row, wire, call.context, undefined, references);
    const follower = this.parts.feed.follow(row);
    const begin = () => {
      run.journal.add(event, key, request.attachment);
      // The executor starts at once, so that a quick one's whole task goes to disk in one commit.
      run.execute(context);
    };
    if (request.isBlocking) run.journal.linger(begin);
    else begin();
    if (await run.journal.written()) return new Subscription(new TaskView(row), follower);
    follower.close();
    return undefined;
  }

  async #resume(call: Call, request: SendRequest, key: string, references: References, row: TaskRow) {
    const { store, feed, runs } = this.parts;
    if ((request.message.contextId ?? row.contextId) !== row.contextId) {
      throw invalidField('message.contextId', `is not the context of task ${row.id}`);
    }
    if (!isPaused(row.state)) {
      // Another host may have recorded this very message since it was looked for.
      if (await store.message(key)) return undefined;
      const rule = isTerminal(row.state) ? 'Send a new message that refers to it.' : 'Wait until it asks for input.';
      throw new UnsupportedOperationError(`Task ${row.id} is in ${taskStateToJSON(row.state)}. ${rule}`);
    }
    const log = await readLog(store, row);
    const live = runs.get(row.id);
    if (live && live.view.seq !== row.seq) {
      if (live.view.seq < row.seq) live.stop();
      await live.journal.written();
      return undefined;
    }
    if (!live) this.#checkRoom();
    const run = live ?? new Run(this.parts, call.agent, row, new TaskView(row, log));
    const { wire, event } = receive(call, request, row);
    const working = hostStatus(row, TaskState.TASK_STATE_WORKING);
    const view = new TaskView(row, [...log, event]);
    const context = requestContext(row, wire, call.context, view.toTask(), references);
    run.pause = view.status;
    run.replay = undefined;
    run.journal.add(event, key, request.attachment);
    run.journal.add(working);
    view.apply(working);
    // Of two answers to one question, only the one that reaches the disk is executed.
    const written = run.journal.written();
    run.execute(context, written);
    return (await written) ? new Subscription(view, feed.follow(view)) : undefined;
  }

  #checkRoom(): void {
    const { runs, limits } = this.parts;
    if (this.isDraining) throw new Refusal('UNAVAILABLE', 'The host is shutting down.');
    if (runs.size >= limits.concurrentTasks) {
      throw new Refusal('OVERLOADED', `The host is running its limit of ${limits.concurrentTasks} tasks.`);
    }
  }
}

type References = Task[] | undefined;

function receive({ agent, context }: Call, request: SendRequest, { id, contextId }: TaskIds) {
  const { configuration, metadata } = request;
  const message = { ...request.message, contextId, taskId: id };
  const event: Received = {
    kind: 'received',
    messageId: message.messageId,
    configuration,
    metadata,
    extensions: context.requestedExtensions,
    version: context.requestedVersion,
    rerunnable: agent.rerunnable,
    body: JSON.stringify(message),
  };
  return { wire: { message, configuration, metadata }, event };
}
