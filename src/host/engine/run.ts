import { type Task, TaskState } from '@a2a-js/sdk';
import { type A2AError, TaskNotCancelableError, UnsupportedOperationError } from '@a2a-js/sdk/errors';
import type { AgentExecutionEvent, RequestContext } from '@a2a-js/sdk/server';
import type { TaskRow } from '../../store/index.js';
import type { Agent } from '../agents.js';
import { inTrace } from '../observe/in-trace.js';
import type { Limits } from '../options.js';
import { within } from '../within.js';
import { hostStatus, isAtRest, isPaused, isTerminal, type Status } from './events.js';
import { Bus, EXTRAS_KEY, type Extras } from './executor-api.js';
import { Journal, type JournalParts } from './journal.js';
import { eventsOf, isEcho } from './published.js';
import type { Replay } from './replay.js';
import { readContextTasks } from './request-context.js';
import type { TaskView } from './task-view.js';

/** How long an executor's `cancelTask` has to refuse, or to cancel in its own words. */
const CANCEL_GRACE_MS = 1000;
/** How long an executor that has returned, and then carried on after authorisation, may stay silent. */
const LATE_SILENCE_MS = 300_000;

export interface RunParts extends JournalParts {
  readonly limits: Limits;
  /** The tasks that this host writes, by id. */
  readonly runs: Map<string, Run>;
}

/** This host's time as the one writer of a task: from a message, a cancel or a recovery until the task is at rest. */
export class Run {
  readonly journal: Journal;
  /** The status that the latest message answered. */
  pause: Status | undefined;
  replay: Replay | undefined;
  readonly #working = new Set<Bus>();
  #controller: AbortController | undefined;
  #canceling: Promise<void> | undefined;
  #late: NodeJS.Timeout | undefined;
  #unwatch: (() => void) | undefined;
  #echoed = false;
  #stopped = false;

  constructor(
    private readonly parts: RunParts,
    readonly agent: Agent,
    readonly row: TaskRow,
    readonly view: TaskView,
  ) {
    this.journal = new Journal(parts, view, row, (why) => this.stop(why === 'fenced' && this.journal.holdsTask));
    this.#enter();
  }

  get isOver(): boolean {
    return this.#stopped || this.view.reply !== undefined || isTerminal(this.view.state);
  }

  /**
   * Calls the executor, at once or when `claim` is on disk. An earlier call may still be under way, waiting for this
   * one to hand it something.
   */
  execute(context: RequestContext, claim?: Promise<boolean>): void {
    const extras: Extras = {
      signal: () => this.#signal(),
      contextTasks: (limit) => readContextTasks(this.parts.store, this.row, limit),
      refuse: (error) => this.#refuse(error),
    };
    context.context.state.set(EXTRAS_KEY, extras);
    const bus: Bus = new Bus(
      (event) => (this.#working.has(bus) ? this.#record(event) : this.#recordLate(bus, event)),
      () => this.#returned(bus),
    );
    this.#working.add(bus);
    this.#echoed = false;
    const call = async () => {
      if (claim) await claim;
      if (!this.isOver) await inTrace(this.agent.name, context, () => this.agent.executor.execute(context, bus));
    };
    const returned = () => {
      this.#returned(bus);
      // As in the SDK, where executors tidy up on it.
      if (!isPaused(this.view.state)) bus.emit('finished');
    };
    call().then(returned, (error) => {
      if (!this.#controller?.signal.aborted) this.parts.onError(error, { taskId: this.row.id });
      if (!this.#canceling && this.#working.has(bus)) this.fail('The agent failed with an internal error.');
      returned();
    });
  }

  fail(reason: string): void {
    this.#end(hostStatus(this.view, TaskState.TASK_STATE_FAILED, reason));
  }

  /** Cancels the task, unless it ends first or the executor refuses, which rejects. */
  cancel(askExecutor: boolean): Promise<void> {
    this.#canceling ??= (askExecutor ? this.#askToCancel() : Promise.resolve())
      .then(() => this.#end(hostStatus(this.view, TaskState.TASK_STATE_CANCELED)))
      .finally(() => {
        this.#canceling = undefined;
        this.#settle();
      });
    return this.#canceling;
  }

  /** Gives the task up as it stands: it has another writer now, or will get one. `isTaken` says that one is ending it. */
  stop(isTaken = false): void {
    if (this.#stopped) return;
    const wasWorking = this.#working.size > 0;
    this.#stopped = true;
    this.#leave();
    this.#abort();
    // An executor that knows nothing of the signal is stopped the way that the SDK has. But that names the task and not
    // this attempt at it, so it would also end a task that is resumed or rerun.
    const isEnding = isTaken || (this.journal.holdsTask && !this.agent.rerunnable);
    if (wasWorking && isEnding) this.#askToCancel().catch(() => {});
  }

  /** The message is deleted before its caller hears, so that sending it again is no retry. */
  async #refuse(error: A2AError): Promise<boolean> {
    if (this.isOver || this.view.status) return false;
    const { store, feed } = this.parts;
    this.#stopped = true;
    try {
      if (await this.journal.written()) await store.remove([this.row.id]);
    } finally {
      feed.fail(error, this.row.id);
    }
    return true;
  }

  async #askToCancel(): Promise<void> {
    // The SDK gives both methods one bus, so an executor may be listening on its own.
    const [bus = new Bus((event) => this.#record(event))] = this.#working;
    try {
      // The task is a third argument of ours, for an executor that has restarted since it last saw it.
      const executor: { cancelTask?(id: string, bus: Bus, task: Task): unknown } = this.agent.executor;
      await within(CANCEL_GRACE_MS, executor.cancelTask?.(this.row.id, bus, this.view.toTask()));
    } catch (error) {
      if (error instanceof TaskNotCancelableError || error instanceof UnsupportedOperationError) {
        throw new TaskNotCancelableError(`The agent refused to cancel task ${this.row.id}.`);
      }
      this.parts.onError(error, { taskId: this.row.id });
    }
  }

  #record(published: AgentExecutionEvent): void {
    if (this.isOver) return;
    try {
      for (const event of eventsOf(this.view, published, this.pause)) {
        for (const fresh of this.replay?.filter(event) ?? [event]) this.journal.add(fresh);
      }
      this.#echoed = isEcho(published, this.pause) || (this.#echoed && published.kind === 'artifactUpdate');
    } catch (error) {
      this.parts.onError(error, { taskId: this.row.id });
      this.fail('The agent published an event that is not valid.');
    }
    const { taskSize } = this.parts.limits;
    if (this.journal.size > taskSize) this.fail(`The task grew past the host's limit of ${taskSize} characters.`);
    if (this.view.state === TaskState.TASK_STATE_CANCELED) this.#abort();
    if (this.isOver) this.#settle();
  }

  /**
   * An executor may return in a pause and keep its bus, which in the SDK lasts as long as the task. It carries on in the
   * next turn, or in AUTH_REQUIRED when the credential arrives by another way.
   */
  #recordLate(bus: Bus, published: AgentExecutionEvent): void {
    const writer = this.parts.runs.get(this.row.id) ?? this;
    if (this.isOver) return;
    if (writer.#working.size > 0) {
      writer.#record(published);
      return;
    }
    if (writer !== this || !(this.#late || this.view.state === TaskState.TASK_STATE_AUTH_REQUIRED)) return;
    this.#enter();
    clearTimeout(this.#late);
    this.#record(published);
    this.#late = isAtRest(this.view.state) ? undefined : setTimeout(() => this.#returned(bus), LATE_SILENCE_MS).unref();
    this.#settle();
  }

  #returned(bus: Bus): void {
    if (!this.#working.delete(bus) && !this.#late) return;
    clearTimeout(this.#late);
    this.#late = undefined;
    if (!this.isOver && this.#working.size === 0 && !isAtRest(this.view.state) && this.pause && this.#echoed) {
      this.journal.add({ ...this.pause, at: Date.now() });
    }
    if (!this.isOver && this.#working.size === 0 && this.view.state === TaskState.TASK_STATE_AUTH_REQUIRED) {
      this.journal.add({ kind: 'idle', body: '' });
    }
    this.#settle();
  }

  #end(status: Status): void {
    if (this.isOver) return;
    this.journal.add(status);
    this.#abort();
    this.#settle();
  }

  /** Lets go of the task once nobody here can add to it and all is on disk. */
  #settle(): void {
    const isIdle = () => this.#working.size === 0 && !this.#canceling && !this.#late;
    if (!this.isOver && !isIdle()) return;
    if (!this.isOver && !isAtRest(this.view.state)) {
      this.fail('The agent stopped without finishing the task.');
      return;
    }
    const written = this.journal.written();
    const leave = () => {
      if (written === this.journal.written() && (this.isOver || (isIdle() && isAtRest(this.view.state)))) this.#leave();
    };
    written.then(leave, leave);
  }

  #enter(): void {
    this.parts.runs.set(this.row.id, this);
    this.#unwatch ??= this.parts.store.watch(this.row.id, (row) => {
      if (!row || !this.journal.isFencedBy(row)) return;
      this.stop(this.journal.holdsTask || row.state === TaskState.TASK_STATE_CANCELED);
    });
  }

  #leave(): void {
    if (this.parts.runs.get(this.row.id) === this) this.parts.runs.delete(this.row.id);
    this.#unwatch?.();
    this.#unwatch = undefined;
  }

  /** Made on demand: most executors never ask, and a signal costs more than the rest of a short run. */
  #signal(): AbortSignal {
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  #abort(): void {
    this.#controller ??= new AbortController();
    this.#controller.abort();
  }
}
