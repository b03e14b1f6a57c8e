import { setMaxListeners } from 'node:events';
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Due } from '../../store/push.js';
import { within } from '../within.js';
import { Courier, type PushParts } from './courier.js';
import { LANE_WIDTH } from './webhooks.js';

export const SWEEP_MS = 1000;
const MAX_DELIVERIES = 512;
const LAST_DELIVERIES_MS = 2000;

/**
 * Gives due configurations their turns on this host. Nothing here needs to survive: whatever a commit or a timer fails
 * to wake, the next sweep finds.
 */
export class Runner {
  readonly #controller = new AbortController();
  readonly #courier: Courier;
  readonly #all = pLimit(MAX_DELIVERIES);
  /** A webhook that hangs holds up only its own lane. */
  readonly #lanes = new Map<string, { limit: LimitFunction; users: number }>();
  /** The turns that wait or run, by configuration. `again` notes events that came meanwhile. */
  readonly #turns = new Map<string, { again: boolean; done?: Promise<void> }>();
  /** Tasks known to have a configuration. A commit to any other costs one look at this. */
  readonly #expected = new LRUCache<string, true>({ max: 100_000 });
  #closed = false;

  constructor(private readonly parts: PushParts) {
    setMaxListeners(MAX_DELIVERIES, this.#controller.signal);
    this.#courier = new Courier(parts, this.#controller.signal);
  }

  expect(taskId: string): void {
    this.#expected.set(taskId, true);
  }

  /** Looks at once for what a task's configurations are owed. */
  wake(taskId: string): void {
    if (this.#expected.has(taskId)) this.sweep(taskId).catch((error) => this.parts.onError(error, { taskId }));
  }

  async sweep(taskId?: string): Promise<void> {
    if (this.#closed) return;
    for (const due of await this.parts.configs.due(taskId)) {
      const key = `${due.taskId} ${due.id}`;
      const turn = this.#turns.get(key) ?? { again: false };
      if (turn.done) turn.again = true;
      else {
        this.#turns.set(key, turn);
        turn.done = this.#take(due).then((next) => {
          this.#turns.delete(key);
          const wait = next === undefined ? Number.POSITIVE_INFINITY : next - Date.now();
          if (turn.again || wait <= 0) this.wake(due.taskId);
          // A timer may fire a millisecond early by the clock that says what is due.
          if (wait > 0 && wait < 5 * SWEEP_MS) setTimeout(() => this.wake(due.taskId), wait + 2).unref();
        });
      }
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    const done = Promise.all([...this.#turns.values()].map((turn) => turn.done));
    await within(LAST_DELIVERIES_MS, done);
    this.#controller.abort();
    await done;
  }

  async #take(due: Due): Promise<number | undefined> {
    const lane = this.#lanes.getOrInsertComputed(due.lane, () => ({ limit: pLimit(LANE_WIDTH), users: 0 }));
    lane.users += 1;
    this.expect(due.taskId);
    const deliver = () => (this.#closed ? undefined : this.#courier.deliver(due, () => this.#closed));
    try {
      return await lane.limit(() => this.#all(deliver));
    } catch (error) {
      this.parts.onError(error, { taskId: due.taskId });
      return undefined;
    } finally {
      if (--lane.users === 0) this.#lanes.delete(due.lane);
    }
  }
}
