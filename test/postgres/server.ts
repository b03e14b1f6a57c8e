import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** The folder of PostgreSQL's programs, for the tests and benchmarks that run a server of their own. */
export const POSTGRES_BIN = process.env.CITEWIRE_TEST_POSTGRES_BIN;

const exec = promisify(execFile);

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** A new PostgreSQL server on loopback, with its default durability. */
export async function startPostgres(bin = POSTGRES_BIN as string) {
  const folder = mkdtempSync(join(tmpdir(), 'citewire-pg-'));
  // PostgreSQL will not run as root.
  const idOf = async (flag: string) => Number((await exec('id', [flag, 'postgres'])).stdout);
  const user = process.getuid?.() === 0 ? { uid: await idOf('-u'), gid: await idOf('-g') } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const tool = (name: string, ...args: string[]) => exec(join(bin, name), args, { cwd: folder, ...user });
  const port = await freePort();
  const settings = `-p ${port} -k ${folder} -c listen_addresses=127.0.0.1 -c max_connections=200`;
  const control = (...args: string[]) => tool('pg_ctl', '-D', 'data', '-l', 'log', '-o', settings, '-w', ...args);
  await tool('initdb', '-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync');
  await control('start');
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    tool,
    start: () => control('start'),
    /** As after a power cut: the next start recovers from the write-ahead log. */
    crash: () => control('stop', '-m', 'immediate'),
    async remove() {
      await control('stop', '-m', 'immediate').catch(() => {});
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
