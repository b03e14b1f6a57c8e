import { hash } from 'node:crypto';
import type { Database } from '../store/index.js';
import type { Engine } from './engine/engine.js';
import type { Jobs } from './repeat.js';

/** However long a job's period, each host looks this often whether it is due. */
const LOOK_MS = 60_000;
const RECOVER_EVERY_MS = 1000;

/** Runs a job every `ms` on one of the hosts that have it. Two runs may still overlap, so a job claims its rows. */
export function schedule(
  jobs: Jobs,
  database: Database,
  name: string,
  ms: number,
  job: () => Promise<void>,
): Promise<void> {
  const { takeTurn } = database;
  return takeTurn ? jobs.repeat(Math.min(ms, LOOK_MS), () => takeTurn(name, ms, job)) : jobs.repeat(ms, job);
}

/** Keeps looking for tasks that nobody is running. With `ownOnly`, dead hosts' tasks are left for another. */
export async function scheduleRecovery(
  jobs: Jobs,
  engine: Engine,
  agents: Iterable<string>,
  ownOnly: boolean,
): Promise<void> {
  const { database } = engine.store;
  // Only this host knows which of its own tasks it failed to write, so that part cannot be left to a queue.
  if (ownOnly || database.takeTurn) await jobs.repeat(RECOVER_EVERY_MS, () => engine.recover(true));
  if (ownOnly) return;
  // A task can be taken over only by a host that has its agent.
  const name = `recover_${hash('sha256', [...agents].sort().join(' ')).slice(0, 16)}`;
  await schedule(jobs, database, name, RECOVER_EVERY_MS, () => engine.recover(false));
}
