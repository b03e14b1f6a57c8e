import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { TaskState, taskStateToJSON } from '@a2a-js/sdk';
import { TaskNotCancelableError, UnsupportedOperationError } from '@a2a-js/sdk/errors';
import type { NewRecord, Scope, Store, TaskRow } from '../../store/index.js';
import type { Agent } from '../agents.js';
import type { ErrorListener, Limits } from '../options.js';
import type { Call } from '../protocol/admit.js';
import { Refusal } from '../protocol/errors.js';
import type { ListRequest } from '../protocol/requests.js';
import { isAtRest, isTerminal } from './events.js';
import { Feed } from './feed.js';
import { Run, type RunParts } from './run.js';
import { Sender, type SendRequest } from './send.js';
import { Subscription } from './subscription.js';
import { findTask, listTasks, readView } from './tasks.js';
import { deleteEnded, findOrphans, recoverTask } from './upkeep.js';

const DRAIN_POLL_MS = 10;

/** The task operations, for every agent and binding of one host. Results are wire JSON, and only of what is on disk. */
export class Engine {
  readonly #parts: RunParts;
  readonly #sender: Sender;
  /** The cancels under way. Between its seizure and its last event, such a task would pass for an orphan. */
  readonly #cancels = new Map<string, Promise<string>>();

  constructor(
    readonly store: Store,
    private readonly agents: ReadonlyMap<string, Agent>,
    limits: Limits,
    onError: ErrorListener,
  ) {
    this.#parts = { store, limits, onError, feed: new Feed(store, limits.followers), runs: new Map() };
    this.#sender = new Sender(this.#parts);
  }

  /** How many tasks this host is running, and how many callers wait for events. */
  get load(): { tasks: number; followers: number } {
    return { tasks: this.#parts.runs.size, followers: this.#parts.feed.size };
  }

  get isDraining(): boolean {
    return this.#sender.isDraining;
  }

  send(call: Call, request: SendRequest): Promise<Subscription> {
    return this.#sender.send(call, request);
  }

  /** Has a record written in the same commit as a task's next events. False if no more are expected here. */
  attach(taskId: string, record: NewRecord): boolean {
    const run = this.#parts.runs.get(taskId);
    if (!run || run.isOver) return false;
    run.journal.attach(record);
    return true;
  }

  async get({ scope }: Call, id: string, historyLength?: number): Promise<string> {
    return (await readView(this.store, await this.#find(scope, id))).json({ historyLength });
  }

  list({ scope }: Call, request: ListRequest): Promise<string> {
    return listTasks(this.store, scope, request);
  }

  async subscribe({ scope }: Call, id: string): Promise<Subscription> {
    const row = await this.#find(scope, id);
    if (isTerminal(row.state)) {
      throw new UnsupportedOperationError(`Task ${id} is in ${taskStateToJSON(row.state)}, and has no more events.`);
    }
    const view = await readView(this.store, row);
    this.#parts.feed.checkRoom();
    return new Subscription(view, this.#parts.feed.follow(row));
  }

  async cancel(call: Call, id: string): Promise<string> {
    await this.#find(call.scope, id);
    return this.#cancels.getOrInsertComputed(id, () => this.#cancel(call, id).finally(() => this.#cancels.delete(id)));
  }

  async #cancel({ scope, agent }: Call, id: string): Promise<string> {
    const { store, runs } = this.#parts;
    // The answer always comes from the store, whichever writer's word stood.
    for (;;) {
      const row = await findTask(store, scope, id);
      if (row.state === TaskState.TASK_STATE_CANCELED) return (await readView(store, row)).json();
      if (isTerminal(row.state)) throw new TaskNotCancelableError(`Task ${id} is in ${taskStateToJSON(row.state)}.`);

      let run = runs.get(id);
      const runsElsewhere = !run && row.writer !== null;
      if (!run) {
        const taken = runsElsewhere ? await store.seize(id).catch((error) => this.#failedWrite(error, id)) : row;
        if (!taken) continue;
        const view = await readView(store, taken);
        run = runs.get(id) ?? new Run(this.#parts, agent, taken, view);
      }
      // The host that was running it stops its own executor when it finds itself fenced out.
      await run.cancel(!runsElsewhere);
      await run.journal.written();
    }
  }

  /** Reruns or fails the tasks that nobody is running. With `ownOnly`, dead hosts' tasks are left for another. */
  async recover(ownOnly: boolean): Promise<void> {
    const orphans = await findOrphans(this.#parts, ownOnly);
    await Promise.all(
      orphans.map((row) => {
        const agent = this.agents.get(row.agent);
        return agent && !this.#sender.isDraining && !this.#cancels.has(row.id) && recoverTask(this.#parts, agent, row);
      }),
    );
  }

  /** Deletes the tasks that ended before `time`, a few at a time so that callers are served meanwhile. */
  async deleteEndedBefore(time: number): Promise<void> {
    for (const agent of this.agents.values()) {
      while (!this.#sender.isDraining && (await deleteEnded(this.#parts, agent, time))) await nextTurn();
    }
  }

  /** Refuses new work, gives running tasks `ms` to finish, and then ends every stream. */
  async drain(ms: number): Promise<void> {
    const { runs, feed } = this.#parts;
    this.#sender.isDraining = true;
    const deadline = Date.now() + ms;
    const isWorking = (run: Run) => !isAtRest(run.view.state);
    while ([...runs.values()].some(isWorking) && Date.now() < deadline) await sleep(DRAIN_POLL_MS);
    const left = [...runs.values()];
    for (const run of left) {
      // A rerunnable task stays in progress, for the next host to find.
      if (isWorking(run) && !run.agent.rerunnable) run.fail('The host shut down before this task finished.');
      else if (!run.isOver) run.stop();
    }
    await Promise.allSettled(left.map((run) => run.journal.written()));
    feed.fail(new Refusal('UNAVAILABLE', 'The host is shutting down.'));
  }

  /** Its executor may have told somebody the id of a task that is not yet on disk. */
  async #find(scope: Scope, id: string): Promise<TaskRow> {
    await this.#parts.runs.get(id)?.journal.firstWritten();
    return findTask(this.store, scope, id);
  }

  #failedWrite(error: unknown, taskId: string): never {
    this.#parts.onError(error, { taskId });
    throw new Refusal('UNAVAILABLE', 'The host could not write to its database.');
  }
}
