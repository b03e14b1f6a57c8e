import { readFileSync } from 'node:fs';
import pg from 'pg';
import { handOff } from '../host/agent.js';
import { load } from '../host/load.js';
import { startServer } from '../host/servers.js';

const TASKS = 20_000;
/** Linux counts a process's time in hundredths of a second. */
const TICK_MS = 10;

/** What one task costs the replica and the database. It reads the server's CPU time from /proc, so it needs Linux. */
export async function measureCost(db: string): Promise<void> {
  const server = await startServer('citewire', db);
  const client = new pg.Client(db);
  await client.connect();
  const read = async () => {
    await client.query('SELECT pg_stat_clear_snapshot()');
    const { rows: processes } = await client.query('SELECT pid FROM pg_stat_activity');
    const ticks = processes.flatMap(({ pid }) => readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15));
    const { rows } = await client.query(`
      SELECT pg_current_wal_lsn() - '0/0' AS wal, pg_database_size(current_database()) AS size, txid_current() AS commits`);
    return {
      ...rows[0],
      database: ticks.reduce((sum, each) => sum + Number(each) * TICK_MS, 0),
      replica: (await server.usage()).cpuMs,
    };
  };
  await load(server, 'JSONRPC', handOff, (sent) => sent < 3000);
  const before = await read();
  const start = performance.now();
  await load(server, 'JSONRPC', handOff, (sent) => sent < TASKS);
  const seconds = (performance.now() - start) / 1000;
  const after = await read();
  const each = (field: string) => Number(((after[field] - before[field]) / TASKS).toPrecision(2));
  console.table({
    'tasks a second': Math.round(TASKS / seconds),
    'replica CPU ms a task': each('replica'),
    'database CPU ms a task': each('database'),
    'bytes of write-ahead log a task': each('wal'),
    'bytes stored a task': each('size'),
    'commits a task': each('commits'),
  });
  await Promise.all([client.end(), server.stop()]);
}
