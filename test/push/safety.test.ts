import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createApiKey } from '../../src/host/index.js';
import { PushKeys } from '../../src/host/push/keys.js';
import { configFile, DONE, START, script, until, world } from '../host/harness/index.js';
import { pushing, query, SECRET, settled, to, webhook } from './harness.js';

const PAUSE = ['status', 'INPUT_REQUIRED'];
const CREATE = 'CreateTaskPushNotificationConfig';

test('a webhook that is private, unencrypted or malformed is refused by its field, and no task is made', async () => {
  const resolveHost = async (name) => [name === 'inside.test' ? '10.0.0.7' : '169.254.0.1'];
  const { a } = await (await world()).host(pushing({ allowLoopback: false, resolveHost }));
  const hook = await webhook();
  const { id: taskId } = await a.send([PAUSE]);
  const secure = hook.url.replace('http:', 'https:');
  for (const [config, field, message] of [
    [{ url: hook.url }, 'url', /https/],
    [{ url: secure }, 'url', /private, loopback/],
    [{ url: secure.replace('127.0.0.1', '[::ffff:7f00:1]') }, 'url', /private, loopback/],
    [{ url: 'https://inside.test/' }, 'url', /private.*allows https:\/\/inside.test/],
    [{ url: 'https://link-local.test/' }, 'url', /private/],
    [{ url: 'https://name:hush@inside.test/' }, 'url', /user name/],
    [{ url: 'file:///hook' }, 'url', /https/],
    [{ url: 'hook' }, 'url', /absolute/],
    [{ url: undefined }, 'url', /required/],
    [{ url: secure, token: 'hush\r\nx-more: 1' }, 'token', /ASCII/],
    [{ url: secure, authentication: { scheme: 'Bearer hush' } }, 'authentication.scheme', /such as Bearer/],
  ]) {
    const refused = await a.call(CREATE, { taskId, ...config }).catch((error) => error);
    expect(refused).toMatchObject({ field, message: expect.stringMatching(message) });
    expect(refused.message).not.toContain('hush');
    await expect(a.send([DONE], {}, to(config.url, config))).rejects.toMatchObject({
      field: `configuration.taskPushNotificationConfig.${field}`,
    });
  }
  expect([(await a.list()).totalSize, hook.requests]).toEqual([1, []]);
});

test('a name that comes to point at this machine is refused at delivery', async () => {
  const w = await world();
  const answers = [[]];
  const resolveHost = async () => answers.shift() ?? ['127.0.0.1'];
  const { a } = await w.host(pushing({ allowLoopback: false, resolveHost, attempts: 1 }));
  await a.send([DONE], {}, to(`https://rebound.test:${new URL((await webhook()).url).port}/`));
  await settled(w.db);
  expect(String(w.errors)).toMatch(/rebound.test is a private/);
});

test('a redirect is not followed, even to an origin that is allowed', async () => {
  const w = await world();
  const { a } = await w.host(pushing({ attempts: 2 }));
  const elsewhere = await webhook();
  const hook = await webhook(() => [307, { location: elsewhere.url }]);
  await a.send([DONE], {}, to(hook.url, { token: 'hush' }));
  await settled(w.db);
  expect([hook.requests.length, elsewhere.requests, String(w.errors)]).toEqual([
    2,
    [],
    expect.stringMatching(/redirects/),
  ]);
});

test('serve keeps no address or credential in the clear, and has its key in a file of its own', async () => {
  const w = await world();
  const hook = await webhook();
  const args = ['--config', configFile({ push: { allowOrigins: [hook.origin] } })];
  const first = await w.serve(args);
  const secrets = { token: 'hush-1', authentication: { scheme: 'Basic', credentials: 'hush-2' } };
  const { id: taskId } = await first.a.send([...START, PAUSE], {}, to(`${hook.url}/hush-3`, secrets));
  await first.kill();
  const files = readdirSync(w.folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ name }) => readFileSync(join(w.folder, name), 'latin1')).join('');
  expect([stored.includes(taskId), stored.includes('hush-')]).toEqual([true, false]);
  expect(statSync(`${w.db}-push.key`).mode & 0o777).toBe(0o600);
  await (await w.serve(args)).a.send([DONE], { taskId });
  await hook.gets('COMPLETED');
  expect(hook.requests.at(-1).headers.authorization).toBe('Basic hush-2');
});

test("neither another caller nor another tenant can see, change or use a caller's webhook", async () => {
  const w = await world();
  const [hook, general] = [await webhook(), await webhook()];
  const people = [
    ['ann', 'north'],
    ['bob', 'north'],
    ['ann', 'south'],
  ].map(([caller, tenant]) => ({ caller, tenant, ...createApiKey() }));
  const auth = { apiKeys: people.map(({ caller, tenant, sha256 }) => ({ caller, tenant, sha256 })) };
  const access = {
    allowLoopback: false,
    allowOrigins: [general.origin],
    tenants: { north: { allowOrigins: [hook.origin] } },
  };
  const { a } = await w.host({ auth, tenants: ['north', 'south'], ...pushing(access) });
  const [ann, bob, stranger] = people.map(
    ({ key }) =>
      async (operation, params) =>
        (await a.call(operation, params, { 'x-api-key': key })).result,
  );
  const { task } = await ann('SendMessage', script([PAUSE], {}, to(hook.url, { id: 'c' })));
  const before = await query(w.db, 'SELECT sealed FROM push_configs');
  const config = { taskId: task.id, id: 'c', url: hook.url };
  for (const other of [bob, stranger]) {
    for (const name of ['CreateTask%', 'GetTask%', 'ListTask%s', 'DeleteTask%']) {
      await expect(other(name.replace('%', 'PushNotificationConfig'), config)).rejects.toMatchObject({
        reason: 'TASK_NOT_FOUND',
      });
    }
  }
  await expect(
    bob('SendMessage', script([DONE], { taskId: task.id }, to(hook.url, { id: 'c' }))),
  ).rejects.toMatchObject({ reason: 'TASK_NOT_FOUND' });
  await expect(stranger('SendMessage', script([DONE], {}, to(hook.url)))).rejects.toThrow(/allows its origin/);
  await expect(ann('SendMessage', script([DONE], {}, to(general.url)))).rejects.toThrow(/allows its origin/);
  expect(await query(w.db, 'SELECT sealed FROM push_configs')).toEqual(before);
  await until(() => expect(hook.accepted).not.toEqual([]));
});

test('what was sealed by the first version opens, and only in its own row', () => {
  const keys = new PushKeys([SECRET], 24);
  const config = {
    taskId: 't',
    id: 'c',
    sealed:
      '1.VghpsxISlsWkBzsc.mjP_QSzR5Xw3XfPeNl8Yat-nyki8_UbDI17Ym9x7JiHkPzPxvJw6Vg-U8Wn9tuK2DGiUdsIkY3_IsWguxDM.KoZDo0e99mtiZm_rd4XG1g',
  };
  expect(keys.unseal(config)).toEqual({ url: 'https://hook.example/', token: 'hush', version: '1.0' });
  expect(() => keys.unseal({ ...config, taskId: 'other' })).toThrow(/secret/);
  expect(() => new PushKeys(['short'], 24)).toThrow(/32 characters/);
});
