import type { Append, Attachment, NewRecord, Store, TaskRow } from '../../store/index.js';
import type { ErrorListener } from '../options.js';
import { Refusal } from '../protocol/errors.js';
import { encodeEvent, isAtRest, type LogEvent } from './events.js';
import type { Feed } from './feed.js';
import type { TaskView } from './task-view.js';

/** The longest that a new task stays off the disk for a caller who waits only for its end. */
const LINGER_MS = 10;

type Settle = (outcome: boolean | Promise<boolean>) => void;

export interface JournalParts {
  readonly store: Store;
  readonly feed: Feed;
  readonly onError: ErrorListener;
}

/**
 * One writer's end of a task's log. Events are numbered as they are added, and go to disk in order with the next group
 * commit. After a write that is refused or fails, it writes nothing more, so the log never has a hole.
 */
export class Journal {
  /** The length of the log, with the events that are not yet on disk. */
  size: number;
  readonly #fence: number;
  #events: LogEvent[] = [];
  #lines: string[] = [];
  #message: Append['message'];
  #records: NewRecord[] | undefined;
  #isLingering = false;
  #timer: NodeJS.Timeout | undefined;
  #flushing: Promise<void> | undefined;
  /** Settles `#last`, while the events that it stands for wait for their commit to begin. */
  #next: Settle | undefined;
  #last: Promise<boolean> = Promise.resolve(true);
  #stopped = false;

  constructor(
    private readonly parts: JournalParts,
    /** The task with the events that are not yet on disk. No caller is ever shown it. */
    readonly view: TaskView,
    /** The row as last stored. A new task's has `seq` 0. */
    private row: TaskRow,
    private readonly onStop: (why: 'fenced' | 'failed') => void,
  ) {
    this.size = row.size;
    this.#fence = row.fence + 1;
  }

  /** Whether the task, as stored, is in progress under this writer, or is not stored yet. */
  get holdsTask(): boolean {
    return this.row.seq === 0 || (this.row.fence === this.#fence && this.row.writer !== null);
  }

  /** Whether `row` shows that another writer has taken the task. */
  isFencedBy(row: TaskRow): boolean {
    return row.fence > this.#fence || (row.fence === this.#fence && row.seq > this.view.seq);
  }

  add(event: LogEvent, messageKey?: string, attachment?: Attachment): void {
    if (this.#stopped) return;
    const line = encodeEvent(event);
    this.view.apply(event);
    this.size += line.length;
    this.#events.push(event);
    this.#lines.push(line);
    if (messageKey) this.#message = { key: messageKey, seq: this.view.seq, attachment };
    if (!this.#next) {
      this.#last = new Promise((resolve) => {
        this.#next = resolve;
      });
      // The executor's events have nobody waiting on this promise. Their failure is reported in `#flush`.
      this.#last.catch(() => {});
    }
    if (!this.#isLingering || this.#isAtRest) this.#begin();
  }

  /**
   * Holds back the commit of the events that `work` adds, and of later ones, until the task is at rest. But only for a
   * moment: that is enough for a quick task to need just one.
   */
  linger(work: () => void): void {
    this.#isLingering = true;
    work();
    if (this.#isLingering) this.#timer = setTimeout(() => this.#begin(), LINGER_MS);
  }

  /** Has a record written in the same commit as the next events, or not at all. */
  attach(record: NewRecord): void {
    this.#records = [...(this.#records ?? []), record];
  }

  /** True once all that was added so far is on disk, false if another writer came first. Rejects if the write failed. */
  written(): Promise<boolean> {
    return this.#last;
  }

  /** Resolves once the task's first commit has succeeded or failed. */
  async firstWritten(): Promise<void> {
    if (this.row.seq === 0) await this.#last.catch(() => {});
  }

  get #isAtRest(): boolean {
    return this.view.reply !== undefined || isAtRest(this.view.state);
  }

  #begin(): void {
    clearTimeout(this.#timer);
    this.#isLingering = false;
    if (this.#next) this.#flushing ??= this.#flush();
  }

  async #flush(): Promise<void> {
    const { store, feed, onError } = this.parts;
    while (this.#next) {
      const settle = this.#next;
      let events: LogEvent[] = [];
      let after = this.row;
      try {
        const written = await store.append(() => {
          events = this.#events;
          const append = this.#take();
          after = append.after;
          return append;
        });
        if (!written) return this.#stop('fenced', settle, false);
      } catch (error) {
        onError(error, { taskId: this.row.id });
        const refusal = new Refusal('UNAVAILABLE', 'The host could not write to its database.');
        feed.fail(refusal, this.row.id);
        return this.#stop('failed', settle, Promise.reject(refusal));
      }
      feed.committed(after.id, after.seq, events, after.size - this.row.size);
      this.row = after;
      settle(true);
    }
    this.#flushing = undefined;
  }

  #take(): Append {
    const { view, row } = this;
    const append: Append = {
      before: row.seq === 0 ? undefined : row,
      after: {
        ...row,
        state: view.state,
        statusAt: view.status?.at ?? row.statusAt,
        seq: view.seq,
        size: this.size,
        fence: this.#fence,
        writer: this.#isAtRest ? null : this.parts.store.database.writer,
      },
      events: this.#lines,
      message: this.#message,
      records: this.#records,
    };
    this.#events = [];
    this.#lines = [];
    this.#message = undefined;
    this.#records = undefined;
    this.#next = undefined;
    return append;
  }

  #stop(why: 'fenced' | 'failed', settle: Settle, outcome: boolean | Promise<boolean>): void {
    this.#stopped = true;
    this.onStop(why);
    settle(outcome);
    this.#next?.(outcome);
  }
}
