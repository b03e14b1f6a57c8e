import { DatabaseUnavailable, type Store, type TaskRow } from '../../store/index.js';
import { Refusal } from '../protocol/errors.js';
import { decodeEvent, type LogEvent } from './events.js';
import { deleted } from './tasks.js';

type Place = Pick<TaskRow, 'id' | 'seq' | 'state'>;

/** A larger commit is read back in pieces, so that a slow reader never has much held for it. */
const HANDED_OVER_SIZE = 512 * 1024;

/** One reader's place in one task's log. It holds at most one commit: a reader that falls behind reads the store. */
export class Follower {
  #handedOver: readonly LogEvent[] | undefined;
  #seq: number;
  #behind: boolean;
  #heard = 0;
  #ended: { error: unknown } | undefined;
  #wake: (() => void) | undefined;
  readonly #unwatch: () => void;

  constructor(
    private readonly store: Store,
    private readonly start: Place,
    private readonly onClose: () => void,
  ) {
    this.#seq = start.seq;
    // Nothing of a log that has not begun can be on disk yet.
    this.#behind = start.seq > 0;
    this.#unwatch = store.watch(start.id, (row) => {
      if (row ? row.seq > this.#seq : this.#seq > 0) this.hear(row?.seq ?? this.#seq);
    });
  }

  /** The next events that are on disk, at least one. Undefined once the follower is closed. */
  async next(): Promise<readonly LogEvent[] | undefined> {
    for (;;) {
      let events = this.#handedOver;
      this.#handedOver = undefined;
      if (!events && this.#behind && (!this.#ended || this.#ended.error)) {
        events = await this.#read();
        if (events.length === 0) continue;
      }
      if (events) {
        this.#seq += events.length;
        return events;
      }
      if (this.#ended?.error) throw this.#ended.error;
      if (this.#ended) return undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }

  /** The log now ends at `seq`, with `events` if they are at hand. */
  hear(seq: number, events?: readonly LogEvent[]): void {
    this.#heard += 1;
    if (events && !this.#behind && !this.#handedOver && seq - events.length === this.#seq) this.#handedOver = events;
    else this.#behind = true;
    this.#wake?.();
  }

  /** With an error, the reader first gets what is already on disk. */
  close(error?: unknown): void {
    if (this.#ended) return;
    this.#ended = { error };
    this.#unwatch();
    this.onClose();
    this.#wake?.();
  }

  /** `#behind` stays set during the read, so that nothing is handed over out of turn. */
  async #read(): Promise<LogEvent[]> {
    const heard = this.#heard;
    const { id } = this.start;
    try {
      const events = (await this.store.eventsAfter(id, this.#seq)).map(decodeEvent);
      if (events.length === 0 && this.#seq > 0 && !(await this.store.tasksOfAnyScope([id])).length) {
        this.close(deleted(this.start));
      }
      this.#behind = events.length > 0 || this.#heard !== heard;
      return events;
    } catch (error) {
      if (!(error instanceof DatabaseUnavailable)) throw error;
      // It waits out the outage like a reader that was idle, and is told then whether it is behind.
      this.#behind = false;
      this.store.wakeLater([id]);
      return [];
    }
  }
}

/** The readers of this host, by task. */
export class Feed {
  readonly #followers = new Map<string, Set<Follower>>();
  #size = 0;

  constructor(
    private readonly store: Store,
    private readonly limit: number,
  ) {}

  get size(): number {
    return this.#size;
  }

  checkRoom(): void {
    if (this.#size >= this.limit)
      throw new Refusal('OVERLOADED', `The host has its limit of ${this.limit} open streams.`);
  }

  /** Follows a log from after event `start.seq`. */
  follow(start: Place): Follower {
    const { id } = start;
    const followers = this.#followers.get(id) ?? new Set();
    const follower: Follower = new Follower(this.store, start, () => {
      this.#size -= 1;
      if (followers.delete(follower) && followers.size === 0) this.#followers.delete(id);
    });
    this.#size += 1;
    this.#followers.set(id, followers.add(follower));
    return follower;
  }

  committed(id: string, seq: number, events: readonly LogEvent[], size: number): void {
    for (const follower of this.#followers.get(id) ?? [])
      follower.hear(seq, size > HANDED_OVER_SIZE ? undefined : events);
  }

  /** Ends the readers of one task, or of all, with an error. */
  fail(error: unknown, id?: string): void {
    const tasks = id === undefined ? [...this.#followers.values()] : [this.#followers.get(id) ?? []];
    for (const follower of tasks.flatMap((followers) => [...followers])) follower.close(error);
  }
}
