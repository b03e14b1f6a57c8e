import { LRUCache } from 'lru-cache';
import type { Grant } from './identity.js';
import { overRate } from './refusals.js';

const MINUTE_MS = 60_000;
const MOST_CALLERS = 100_000;

/** A token bucket for each caller, which holds a minute's allowance. It counts on this host alone. */
export function rateLimiter(usual: number): (grant: Grant) => void {
  const buckets = new LRUCache<string, { left: number; at: number }>({
    maxSize: MOST_CALLERS,
    sizeCalculation: () => 1,
  });
  return ({ tenant, caller, requestsPerMinute: limit = usual }) => {
    const key = `${tenant}\n${caller}`;
    const now = performance.now();
    let bucket = buckets.get(key);
    if (!bucket) {
      bucket = { left: limit, at: now };
      buckets.set(key, bucket);
    }
    bucket.left = Math.min(limit, bucket.left + ((now - bucket.at) * limit) / MINUTE_MS);
    bucket.at = now;
    if (bucket.left < 1) throw overRate(limit, ((1 - bucket.left) * MINUTE_MS) / limit);
    bucket.left -= 1;
  };
}
