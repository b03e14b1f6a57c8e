import { setImmediate } from 'node:timers/promises';
import type { Judge, SupportRequest, SupportResult } from '../../verify/support/types.js';
import { FairQueue } from './fair-queue.js';

/**
 * Lets a judge work on a few claims at a time, with callers taking turns. Each claim starts in a turn of the event
 * loop of its own, so a thousand claims that arrive together do not keep a server from its other requests.
 */
export function queued(judge: Judge, atOnce: number, maxQueue?: number): Judge {
  const queue = new FairQueue<SupportRequest, SupportResult>(maxQueue);
  let running = 0;
  async function work(): Promise<void> {
    running++;
    for (let job = queue.take(); job; job = queue.take()) {
      await setImmediate();
      await judge.judge(job.input).then(job.resolve, job.reject);
    }
    running--;
  }
  return {
    id: judge.id,
    judge(request) {
      const result = queue.submit(request, request);
      if (running < atOnce) void work();
      return result;
    },
  };
}
