import { Logger, makeWorkerUtils, runOnce } from 'graphile-worker';
import { classified, createPool } from './connections.js';
import type { PostgresSettings } from './location.js';

const silent = new Logger(() => () => {});

/** Outside a batch, the queue does not await its note that a job is done, so an outage just then would end the process. */
const BATCHED = { worker: { completeJobBatchDelay: 0 } };

/** Scheduled jobs in graphile-worker, so that each run falls to one of the hosts that have the job. */
export async function openQueue(settings: PostgresSettings, writer: string) {
  const pgPool = createPool(settings, writer);
  const shared = { pgPool, schema: `${settings.schema}_jobs`, logger: silent, noHandleSignals: true };
  const utils = await makeWorkerUtils(shared).catch(async (error) => {
    await pgPool.end();
    throw classified(error);
  });
  return {
    async takeTurn(name: string, ms: number, job: () => Promise<void>): Promise<void> {
      let outcome: Promise<void> | undefined;
      // The queue sees every run succeed: the next one is its retry.
      const task = () => {
        outcome = job();
        return outcome.catch(() => {});
      };
      try {
        await runOnce({ ...shared, preset: BATCHED, taskList: { [name]: task } });
        // All hosts ask for the next run under one key, so there is one. A run that a dead host holds does not block it.
        const runAt = new Date(Math.ceil(Date.now() / ms) * ms);
        await utils.addJob(name, {}, { runAt, jobKey: name, jobKeyMode: 'preserve_run_at', maxAttempts: 1 });
      } catch (error) {
        throw classified(error);
      }
      await outcome;
    },
    async close(): Promise<void> {
      await utils.release();
      await pgPool.end();
    },
  };
}
