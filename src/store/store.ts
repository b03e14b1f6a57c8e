import type { Database } from './database.js';
import { Groups } from './groups.js';
import { Reads } from './reads.js';
import type { Append, TaskRow } from './types.js';
import { removeTasks, seizeTask, writeAppends } from './writes.js';

/**
 * Hears of a task's latest row: at least once after each commit by another host, and possibly at other times. There is
 * none if the task was deleted, or had not been written when it was looked for.
 */
export type Watcher = (row: TaskRow | undefined) => void;

/** Hears of each of this host's group commits: what it wrote, or nothing if it failed, and how long it took. */
export type CommitListener = (written: readonly Append[] | undefined, ms: number) => void;

const RETRY_WAKE_MS = 250;
const FULL_GROUP = 8;

/** Tasks as append-only logs of numbered events. It keeps events as lines of text, and never looks inside one. */
export class Store extends Reads {
  readonly #watchers = new Map<string, Set<Watcher>>();
  readonly #commitListeners: CommitListener[] = [];
  readonly #commits = new Groups<() => Append, boolean>((takes) => this.#commit(takes.map((take) => take())), {
    full: FULL_GROUP,
    overlaps: () => this.database.joinsGroups?.() ?? false,
  });
  /** The tasks whose watchers are owed a wake-up. One query serves them all, however many wait. */
  readonly #owed = new Set<string>();
  #closed = false;

  constructor(readonly database: Database) {
    super(database);
    database.onChange((ids) => void this.#wakeFromDatabase(ids));
  }

  /**
   * Joins the next group commit. `take` is called as that begins, so that it can hand over all that has gathered.
   * Resolves to true once the events are on disk, or to false if another writer came first and nothing was written.
   */
  append(take: () => Append): Promise<boolean> {
    return this.#commits.add(take);
  }

  /** Makes this host the writer of a task in progress, and fences out the last. Undefined if the task is at rest. */
  seize(id: string): Promise<TaskRow | undefined> {
    return this.database.transaction((transaction) => seizeTask(transaction, id, this.database.writer));
  }

  remove(ids: readonly string[]): Promise<void> {
    return this.database.transaction((transaction) => removeTasks(transaction, ids));
  }

  /** Tells `watcher` of other hosts' commits to a task, until the function that this returns is called. */
  watch(id: string, watcher: Watcher): () => void {
    const watchers = this.#watchers.get(id) ?? new Set();
    this.#watchers.set(id, watchers.add(watcher));
    return () => {
      if (watchers.delete(watcher) && watchers.size === 0) this.#watchers.delete(id);
    };
  }

  /** Tells these tasks' watchers of their latest rows, after a pause and as soon as the database answers. */
  wakeLater(ids: readonly string[]): void {
    if (this.#owed.size === 0) {
      setTimeout(() => {
        const owed = [...this.#owed];
        this.#owed.clear();
        void this.#wakeFromDatabase(owed);
      }, RETRY_WAKE_MS).unref();
    }
    for (const id of ids) this.#owed.add(id);
  }

  onCommit(listener: CommitListener): void {
    this.#commitListeners.push(listener);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#commits.done();
    await this.database.close();
  }

  async #commit(appends: readonly Append[]): Promise<boolean[]> {
    const { database } = this;
    const start = performance.now();
    let written: Append[] | undefined;
    try {
      const outcomes = await (database.writeAppends?.(appends) ??
        database.transaction((sql) => writeAppends(sql, appends)));
      written = appends.filter((_, index) => outcomes[index]);
      return outcomes;
    } finally {
      for (const listener of this.#commitListeners) listener(written, performance.now() - start);
    }
  }

  async #wakeFromDatabase(ids: readonly string[] = [...this.#watchers.keys()]): Promise<void> {
    if (this.#closed) return;
    const watched = ids.filter((id) => this.#watchers.has(id));
    try {
      const rows = new Map((await this.tasksOfAnyScope(watched)).map((row) => [row.id, row]));
      for (const id of watched) {
        for (const watcher of this.#watchers.get(id) ?? []) watcher(rows.get(id));
      }
    } catch {
      // A lost wake-up could leave a subscriber waiting for an event that is already there.
      this.wakeLater(watched);
    }
  }
}
