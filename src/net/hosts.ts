import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import { HttpError } from './errors.js';

const MAX_IN_FLIGHT = 64;

/** The wait that a Retry-After header asks for, in milliseconds. It holds seconds or a date. */
export function retryAfterMs(header: string | undefined): number | undefined {
  const wait = /^\d+$/.test(header?.trim() ?? '') ? Number(header) * 1000 : Date.parse(header ?? '') - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** Takes turns for each host, and holds back every request to a host that asked for a pause. */
export class Hosts {
  readonly #all = pLimit(MAX_IN_FLIGHT);
  readonly #busy = new Map<string, { limit: LimitFunction; users: number }>();
  readonly #pausedUntil = new LRUCache<string, number>({ max: 10_000 });

  constructor(
    private readonly perHost: number,
    private readonly maxWaitMs: number,
  ) {}

  pause(host: string, milliseconds: number): void {
    this.#pausedUntil.set(host, Math.max(this.#pausedUntil.get(host) ?? 0, Date.now() + milliseconds));
  }

  async run<Result>(host: string, signal: AbortSignal | undefined, task: () => Promise<Result>): Promise<Result> {
    const queue = this.#busy.getOrInsertComputed(host, () => ({ limit: pLimit(this.perHost), users: 0 }));
    queue.users++;
    try {
      return await queue.limit(async () => {
        for (let wait = this.#wait(host); wait > 0; wait = this.#wait(host)) await sleep(wait, undefined, { signal });
        return this.#all(task);
      });
    } finally {
      if (--queue.users === 0) this.#busy.delete(host);
    }
  }

  #wait(host: string): number {
    const wait = (this.#pausedUntil.get(host) ?? 0) - Date.now();
    if (wait <= this.maxWaitMs) return wait;
    throw new HttpError(
      'timeout',
      `${host} asked for no requests in the next ${Math.ceil(wait / 1000)} s (Retry-After).`,
    );
  }
}
