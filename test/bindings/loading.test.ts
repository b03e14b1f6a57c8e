import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scratchFolder } from '../host/harness/index.js';
import { SECRET } from '../push/harness.js';

test('a host loads the libraries of push and the custom bindings only when they are used', async () => {
  const code = `
    const citewire = await import('${pathToFileURL(join(import.meta.dirname, '../../dist/host/index.js'))}');
    const { cache } = (await import('node:module')).createRequire(process.execPath);
    const loaded = () => ['ws', 'mqtt', 'undici'].filter((name) => Object.keys(cache).some((file) => file.includes('/node_modules/' + name + '/')));
    const host = await citewire.startHost({
      agents: [{ card: { name: 'A' }, executor: { execute() {} } }],
      db: 'tasks.db',
      port: 0,
      features: [citewire.webSocketBinding(), citewire.pushNotifications({ secrets: ['${SECRET}'] })],
    });
    await (await fetch(host.url + '/tasks', { headers: { 'a2a-version': '1.0' } })).json();
    const before = loaded();
    await (await citewire.connect(host.url, { binding: 'websocket' })).list();
    console.log(JSON.stringify([before, loaded()]));
    await host.close();`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', code], {
    cwd: scratchFolder(),
  });
  expect(JSON.parse(stdout)).toEqual([[], ['ws']]);
});
