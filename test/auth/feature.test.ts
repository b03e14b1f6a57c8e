import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startHost } from '../../src/host/index.js';

test('a feature adds routes, upgrades, interfaces, capabilities, jobs and a close step', async () => {
  const steps = [];
  const host = await startHost({
    agents: [{ card: { name: 'Echo' }, executor: { execute: async () => {}, cancelTask: async () => {} } }],
    db: join(mkdtempSync(join(tmpdir(), 'citewire-')), 'tasks.db'),
    port: 0,
    features: [
      (parts) => ({
        routes: [
          {
            method: 'GET',
            path: /^\/things\/(?<id>[^/]+)$/,
            access: 'caller',
            handle: (exchange, { agent, params }) => exchange.send(200, 'text/plain', `${agent} ${params.id}`),
          },
        ],
        upgrades: [
          {
            path: '/ws',
            access: 'caller',
            handle: (_, socket) =>
              void socket.end('HTTP/1.1 101 OK\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n'),
          },
        ],
        capabilities: { pushNotifications: true },
        interfaces: (_, { url }) => [{ url: `${url}/ws`, protocolBinding: 'urn:x', protocolVersion: '1.0' }],
        start: () => parts.repeat(60_000, async () => void steps.push(parts.origin)),
        close: () => void steps.push('closed'),
      }),
    ],
  });
  const upgrade = (path) =>
    request(host.url + path, { headers: { connection: 'upgrade', upgrade: 'websocket' } }).end();
  expect(await (await fetch(`${host.url}/agents/echo/things/a%20b`)).text()).toBe('echo a b');
  expect((await once(upgrade('/ws'), 'upgrade'))[0].statusCode).toBe(101);
  expect((await once(upgrade('/other'), 'response'))[0].statusCode).toBe(404);
  expect(await (await fetch(`${host.url}/.well-known/agent-card.json`)).json()).toMatchObject({
    capabilities: { pushNotifications: true },
    supportedInterfaces: expect.arrayContaining([expect.objectContaining({ url: `${host.url}/agents/echo/ws` })]),
  });
  await host.close();
  expect(steps).toEqual([host.url, 'closed']);
});
