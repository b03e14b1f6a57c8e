/** How long a loop may hold the thread before a host's other requests get a turn. */
const SLICE_MS = 8;

const nextTurn = () => new Promise<void>((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));

/** Maps in order with bounded concurrency, yields to the event loop now and then, and stops at the first failure. */
export async function mapFairly<T, R>(
  items: readonly T[],
  work: (item: T) => R | Promise<R>,
  { signal, concurrency = 1 }: { signal?: AbortSignal; concurrency?: number },
): Promise<R[]> {
  const results = new Array<R>(items.length);
  let next = 0;
  let sliceEnd = performance.now() + SLICE_MS;
  const run = async () => {
    while (next < items.length) {
      signal?.throwIfAborted();
      const index = next++;
      const result = work(items[index] as T);
      results[index] = result instanceof Promise ? await result : result;
      if (performance.now() > sliceEnd) {
        await nextTurn();
        sliceEnd = performance.now() + SLICE_MS;
      }
    }
  };
  try {
    await Promise.all(Array.from({ length: concurrency }, run));
  } finally {
    next = items.length;
  }
  return results;
}
