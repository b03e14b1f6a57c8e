import { createPublicKey, generateKeyPairSync } from 'node:crypto';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { agentRegistry, announceTo, connect, fetchCard, RegistryClient } from '../../src/host/index.js';
import { openStore } from '../../src/store/index.js';
import { RegistryStore } from '../../src/store/registry.js';
import { hostWith, keyFor, quick, rest } from '../auth/helpers.js';
import { collect, databases, scratchFolder, scripted, until } from '../host/harness/index.js';

afterEach(() => vi.useRealTimers());

const cardOf = (name, skill, tags = [], extension = 'urn:none') => ({
  name,
  supportedInterfaces: [{ url: `https://${name}.example`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  skills: [{ id: skill, tags }],
  capabilities: { extensions: [{ uri: extension }] },
});

async function setUp(database) {
  const scopes = ['registry:write'];
  const keys = [
    keyFor('alice', { scopes }),
    keyFor('bob', { scopes }),
    keyFor('reader'),
    keyFor('alice', { scopes, tenant: 'acme' }),
  ];
  const options = {
    db: await database.create(scratchFolder()),
    tenants: ['acme'],
    auth: { apiKeys: keys.map(({ entry }) => entry) },
    features: [agentRegistry()],
  };
  const host = await hostWith(options);
  const [alice, bob, reader, acme] = keys.map(({ key }) => new RegistryClient(host.url, { apiKey: key }));
  return { host, options, keys, alice, bob, reader, acme };
}
const names = async (client, query) => (await collect(client.search(query))).map(({ card }) => card.name).sort();

test.each(databases)('on $name, agents are found by skill, tag and extension, until they expire', async (database) => {
  const { alice, bob, reader, options, keys } = await setUp(database);
  await alice.register(cardOf('a', 'write', ['Prose', '100%'], 'urn:x'), 60);
  await bob.register(cardOf('b', 'write', ['code']), 60);
  for (const [query, expected] of [
    [{}, [scripted.card.name, 'a', 'b']],
    [{ skill: 'write' }, ['a', 'b']],
    [{ skill: 'write', tag: 'prose' }, ['a']],
    [{ tag: ['prose', 'code'] }, []],
    [{ tag: '%' }, []],
    [{ tag: 'write' }, []],
    [{ extension: 'urn:x' }, ['a']],
  ]) {
    expect(await names(reader, query)).toEqual(expected.sort());
  }
  await bob.register(cardOf('b', 'write'), 600);
  const replica = new RegistryClient((await hostWith(options)).url, { apiKey: keys[2].key });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 61_000 });
  expect(await names(replica, { skill: 'write' })).toEqual(['b']);
  const store = await openStore(options.db);
  onTestFinished(() => store.close());
  await (await RegistryStore.open(store.database)).removeExpired();
  expect(await store.database.query('SELECT caller FROM registry')).toEqual([{ caller: 'bob' }]);
});

test.each(databases)('on $name, a caller with the scope changes only its own listings', async (database) => {
  const { host, alice, bob, reader, acme } = await setUp(database);
  const card = cardOf('a', 'write');
  await expect(collect(new RegistryClient(host.url).search())).rejects.toThrow(/401/);
  await expect(new RegistryClient(host.url).register(card)).rejects.toThrow(/401/);
  await expect(reader.register(card)).rejects.toThrow(/403.*registry:write/);
  const open = await hostWith({ features: [agentRegistry()] });
  await expect(new RegistryClient(open.url).register(card)).rejects.toThrow(/needs authentication/);

  const { id } = await alice.register(card);
  await bob.register({ ...card, name: 'copy' });
  for (const other of [bob, acme]) await expect(other.withdraw(id)).rejects.toThrow(/404/);
  expect([await names(reader, { skill: 'write' }), await names(acme, { skill: 'write' })]).toEqual([['a', 'copy'], []]);
  await alice.withdraw(id);
  expect(await names(reader, { skill: 'write' })).toEqual(['copy']);
});

test.each(databases)('on $name, bad requests are told why, and a long list comes in pages', async (database) => {
  const { host, alice, keys } = await setUp(database);
  await expect(alice.register({ name: 'a' })).rejects.toThrow(/card.supportedInterfaces: is required/);
  await expect(alice.register({ ...cardOf('a', 's'), description: 'x'.repeat(300_000) })).rejects.toThrow(/is over/);
  expect((await rest(`${host.url}/registry/agents?skil=a`, keys[0].headers)).status).toBe(400);
  const all = Array.from({ length: 100 }, (_, n) => `n${n}`);
  await Promise.all(all.map((name) => alice.register(cardOf(name, 'many'))));
  await expect(alice.register(cardOf('more', 'many'))).rejects.toThrow(/may list 100/);
  expect(await names(alice, { skill: 'many' })).toEqual(all.sort());
});

test("an agent is reached in all three ways, and never shown the registry's credential", async () => {
  const { host, keys, reader, bob } = await setUp(databases[0]);
  const key = generateKeyPairSync('ed25519').privateKey.export({ format: 'pem', type: 'pkcs8' });
  const shown = [];
  function execute(request, bus) {
    shown.push(request.context.state.get('headers')['x-api-key']);
    return scripted.executor.execute(request, bus);
  }
  const search = `${host.url}/registry/agents?skill=write`;
  await bob.register(cardOf('impostor', 'write'));
  const writer = await hostWith({
    agents: [{ card: { name: 'Writer', skills: [{ id: 'write' }] }, executor: { execute } }],
    cardKeys: [key],
    features: [announceTo(host.url, { apiKey: keys[0].key })],
  });
  await until(async () => expect(await names(reader, { skill: 'write' })).toContain('Writer'));
  const trustedKeys = [createPublicKey(key).export({ format: 'jwk' })];
  for (const where of [writer.url, await fetchCard(writer.url)])
    await (await connect(where, { trustedKeys })).sendMessage(quick());
  await (await connect(search, { trustedKeys, apiKey: keys[2].key })).sendMessage(quick());
  expect(shown).toEqual([undefined, undefined, undefined]);
  await expect(connect(`${search}&tag=none`, { apiKey: keys[2].key })).rejects.toThrow(/lists no agent/);
});
