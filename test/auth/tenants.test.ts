import { expect, test } from 'vitest';
import { connect } from '../../src/host/index.js';
import { DONE, START, script, scripted } from '../host/harness/index.js';
import { hostWith, keyFor, quick, rest } from './helpers.js';

async function setUp(auth) {
  const seen = [];
  const agent = (name, tenants) => ({
    name,
    tenants,
    card: { name },
    executor: {
      async execute(request, bus) {
        seen.push(`${request.context.tenant ?? ''}/${name}`);
        if (name === 'relay') await host.colleague('second', request).sendMessage(quick());
        return scripted.executor.execute(request, bus);
      },
    },
  });
  const agents = [agent('first'), agent('second'), agent('relay'), agent('private', ['acme'])];
  const host = await hostWith({ agents, tenants: ['acme', 'globex'], auth });
  async function send(prefix, tenant, headers = {}) {
    const { status } = await rest(`${host.url}${prefix}/message:send`, headers, {
      ...script([...START, DONE]),
      tenant,
    });
    return status === 200 ? seen.pop() : status;
  }
  return { host, seen, send };
}

test('the prefix and the tenant field route alone and together, and must agree', async () => {
  const { send, seen } = await setUp();
  for (const [prefix, field, expected] of [
    ['', undefined, '/first'],
    ['/tenants/acme', undefined, 'acme/first'],
    ['/tenants/acme/agents/second', undefined, 'acme/second'],
    ['/acme', undefined, 'acme/first'],
    ['', 'acme', 'acme/first'],
    ['', 'second', '/second'],
    ['', 'acme~private', 'acme/private'],
    ['/agents/second', 'globex', 'globex/second'],
    ['/tenants/acme', 'second', 'acme/second'],
    ['/tenants/acme', 'globex', 400],
    ['/agents/first', 'acme~second', 400],
    ['/tenants/nobody', undefined, 404],
    ['/tenants/globex/agents/private', undefined, 404],
    ['', 'private', 404],
    ...['nobody', '*', '~first', 'acme~', 'acme~first~x', 7, ['acme'], {}].map((field) => ['', field, 400]),
  ]) {
    expect(await send(prefix, field), `${prefix} ${field}`).toBe(expected);
  }
  expect(seen).toEqual([]);
});

test('a credential picks its tenant, and reaches no other', async () => {
  const [acme, plain, all] = [keyFor('a', { tenant: 'acme' }), keyFor('b'), keyFor('c', { tenant: '*' })];
  const { send } = await setUp({ apiKeys: [acme.entry, plain.entry, all.entry] });
  for (const [{ headers }, prefix, field, expected] of [
    [acme, '', undefined, 'acme/first'],
    [acme, '/agents/private', undefined, 'acme/private'],
    [acme, '/tenants/acme', 'acme~second', 'acme/second'],
    [acme, '/tenants/globex', undefined, 403],
    [acme, '', 'globex', 403],
    [plain, '', undefined, '/first'],
    [plain, '', 'acme', 403],
    [all, '/tenants/globex', undefined, 'globex/first'],
    [all, '/tenants/nobody', undefined, 404],
  ]) {
    expect(await send(prefix, field, headers), `${prefix} ${field}`).toBe(expected);
  }
});

test.each(['JSONRPC', 'HTTP+JSON', 'GRPC'])('our client reaches the tenant of its card over %s', async (binding) => {
  const { key, entry, headers } = keyFor('alice', { tenant: '*' });
  const { host, seen } = await setUp({ apiKeys: [entry] });
  const client = await connect(host.agentUrl('relay', 'globex'), { binding, apiKey: key });
  const { id } = await client.sendMessage(quick());
  expect((await client.list()).tasks.map((task) => task.id)).toEqual([id]);
  // The agent's own call to its colleague stays in the tenant, and is the caller's.
  expect(seen).toEqual(['globex/relay', 'globex/second']);
  expect((await rest(`${host.agentUrl('second', 'globex')}tasks`, headers)).body.totalSize).toBe(1);
  expect((await rest(`${host.agentUrl('second', 'acme')}tasks`, headers)).body.totalSize).toBe(0);
});
