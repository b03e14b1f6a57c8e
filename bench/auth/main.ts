import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { Pool } from 'undici';
import { handOff } from '../host/agent.js';
import { median } from '../host/servers.js';

// Throughput with RS256 bearer tokens, as a share of that without authentication. The two hosts take turns.

const { values } = parseArgs({
  options: { calls: { type: 'string', default: '2000' }, rounds: { type: 'string', default: '7' } },
});
const [calls, rounds] = [Number(values.calls), Number(values.rounds)];
const CONNECTIONS = 32;
const folder = mkdtempSync(join(tmpdir(), 'citewire-bench-'));

const { privateKey, publicKey } = await generateKeyPair('RS256');
const keySet = JSON.stringify({ keys: [{ ...(await exportJWK(publicKey)), kid: 'one' }] });
const keyServer = createServer((_, response) => response.end(keySet)).listen(0, '127.0.0.1');
await once(keyServer, 'listening');
const issuer = `http://127.0.0.1:${(keyServer.address() as AddressInfo).port}`;

function tokens(count: number, callers: number): Promise<string[]> {
  const sign = (_: unknown, n: number) =>
    new SignJWT({ iss: issuer, aud: 'bench', sub: `caller-${n % callers}`, scope: 'a2a', jti: randomUUID() })
      .setProtectedHeader({ alg: 'RS256', kid: 'one' })
      .setExpirationTime('1h')
      .sign(privateKey);
  return Promise.all(Array.from({ length: count }, sign));
}

async function start(name: string, auth?: object) {
  const args = [join(folder, `${name}.db`), ...(auth ? [JSON.stringify(auth)] : [])];
  const child = fork(join(import.meta.dirname, 'server.ts'), args, { execArgv: ['--import', 'tsx'] });
  const pool = new Pool((await once(child, 'message'))[0], { connections: CONNECTIONS });
  const cpu = async (): Promise<number> => {
    child.send('');
    return (await once(child, 'message'))[0];
  };
  const template = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: handOff('#') });

  async function run(bearers: string[]) {
    const [cpuBefore, began] = [await cpu(), performance.now()];
    let sent = 0;
    const connection = async () => {
      while (sent < calls) {
        const bearer = bearers[sent++ % bearers.length];
        const authorization = bearer && `Bearer ${bearer}`;
        const headers = { 'content-type': 'application/json', 'a2a-version': '1.0', authorization };
        const { body } = await pool.request({
          method: 'POST',
          path: '/',
          headers,
          body: template.replace('#', randomUUID()),
        });
        if (!(await body.text()).includes('TASK_STATE_COMPLETED'))
          throw new Error(`A task of "${name}" did not complete.`);
      }
    };
    await Promise.all(Array.from({ length: CONNECTIONS }, connection));
    return { perSecond: (calls * 1000) / (performance.now() - began), cpuEach: ((await cpu()) - cpuBefore) / calls };
  }
  return { run, stop: () => Promise.all([pool.close(), once(child, 'exit'), child.disconnect()]) };
}

const auth = { jwt: { issuer, audience: 'bench', jwks: issuer }, scopes: { all: ['a2a'] }, requestsPerMinute: 1e9 };
const [open, secured] = await Promise.all([start('open'), start('secured', auth)]);
const [reused, ofMany] = [await tokens(100, 1), await tokens(100, 100)];
// Without authentication there is one caller. Many callers also spread the database's writes over more pages.
const cases = {
  'one caller, 100 tokens': async () => reused,
  '100 callers, a token each': async () => ofMany,
  'one caller, a new token for every call': () => tokens(calls, 1),
};
for (let n = 0; n < 4; n++) await Promise.all([open.run([]), secured.run(reused)]);

for (const [name, bearersOf] of Object.entries(cases)) {
  const pairs: Record<'on' | 'off', { perSecond: number; cpuEach: number }>[] = [];
  for (let round = 0; round < rounds; round++) {
    const bearers = await bearersOf();
    const early = round % 2 ? await secured.run(bearers) : undefined;
    pairs.push({ off: await open.run([]), on: early ?? (await secured.run(bearers)) });
  }
  const share = (ratios: number[]) => `${(100 * median(ratios)).toFixed(0)}%`;
  const rate = (side: 'on' | 'off') => median(pairs.map((pair) => pair[side].perSecond)).toFixed(0);
  console.log(`${name}: ${rate('on')} tasks/s with JWT, ${rate('off')} without`);
  console.log(`  throughput ${share(pairs.map(({ on, off }) => on.perSecond / off.perSecond))}`);
  console.log(
    `  tasks for each second of the host's CPU ${share(pairs.map(({ on, off }) => off.cpuEach / on.cpuEach))}`,
  );
}
await Promise.all([open.stop(), secured.stop()]);
keyServer.close().closeAllConnections();
rmSync(folder, { recursive: true });
