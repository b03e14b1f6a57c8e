import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { freePort } from '../../postgres/server.js';

/** The broker's program. Without it, the MQTT binding is not tested. */
export const MOSQUITTO = process.env.CITEWIRE_TEST_MOSQUITTO;

/** A broker on loopback, for one test. `settings` are lines of its configuration. */
export async function startMosquitto(settings = [], wantedPort = undefined) {
  const folder = mkdtempSync(join(tmpdir(), 'citewire-mqtt-'));
  const port = wantedPort ?? (await freePort());
  const basics = [`user ${userInfo().username}`, 'set_tcp_nodelay true', `listener ${port} 127.0.0.1`];
  const anonymous = `allow_anonymous ${!settings.some((line) => line.startsWith('password_file'))}`;
  writeFileSync(join(folder, 'conf'), `${[...basics, anonymous, ...settings].join('\n')}\n`);
  const child = spawn(MOSQUITTO, ['-c', join(folder, 'conf')], { stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'close');
  const stop = async () => {
    child.kill('SIGKILL');
    await exited;
    rmSync(folder, { recursive: true, force: true });
  };
  onTestFinished(stop);
  let log = '';
  const running = new Promise((resolve) => {
    child.stderr.on('data', (text) => {
      log += text;
      if (log.includes(' running')) resolve(true);
    });
  });
  if (await Promise.race([running, exited.then(() => false)])) return { url: `mqtt://127.0.0.1:${port}`, port, stop };
  if (log.includes('in use') && !wantedPort) return startMosquitto(settings);
  throw new Error(`Mosquitto did not start: ${log}`);
}
