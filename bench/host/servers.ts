import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const SIDES = ['citewire', 'SDK in memory', 'SDK on SQLite'] as const;
export type Side = (typeof SIDES)[number] | 'SDK on PostgreSQL';

export interface Addresses {
  http: string;
  grpc: string;
}

export interface Usage {
  cpuMs: number;
  rss: number;
  heapUsed: number;
}

export interface RunningServer extends Addresses {
  db: string;
  /** With `collect`, after a garbage collection. */
  usage(collect?: boolean): Promise<Usage>;
  stop(): Promise<void>;
}

/** Starts a server on `db`, or on a new SQLite file in the folder for temporary files, which must be on a real disk. */
export async function startServer(side: Side, db?: string): Promise<RunningServer> {
  const folder = mkdtempSync(join(tmpdir(), 'citewire-bench-'));
  const location = db ?? join(folder, 'tasks.db');
  const execArgv = ['--import', 'tsx', '--expose-gc'];
  const child = fork(join(import.meta.dirname, 'server.ts'), [side, location], { execArgv });
  const exited = once(child, 'exit');
  const failed = exited.then(() => Promise.reject(new Error(`The server "${side}" exited.`)));
  const reply = async () => (await Promise.race([once(child, 'message'), failed]))[0];
  return {
    ...((await reply()) as Addresses),
    db: location,
    usage(collect = false) {
      child.send(collect);
      return reply();
    },
    async stop() {
      child.disconnect();
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
