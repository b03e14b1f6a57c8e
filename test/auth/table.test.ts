import { expect, onTestFinished, test } from 'vitest';
import { OPERATION_GROUPS } from '../../src/host/auth/settings.js';
import { CODECS } from '../../src/host/bindings/codecs.js';
import { fetchCard, pushNotifications } from '../../src/host/index.js';
import { isOperation } from '../../src/host/protocol/operations.js';
import { openStore } from '../../src/store/index.js';
import { collect, DONE, everywhere, START, script, scripted, stateOf } from '../host/harness/index.js';
import { bearer, now, serverOf, startIssuer } from './helpers.js';

const GROUPS = Object.keys(OPERATION_GROUPS);
const groupOf = (operation) => GROUPS.find((group) => OPERATION_GROUPS[group].includes(operation));
const SECRET = 'what only alice may read';

test('every operation belongs to a group of scopes', () => {
  expect(Object.values(OPERATION_GROUPS).flat().sort()).toEqual(Object.keys(CODECS).filter(isOperation).sort());
});

async function setUp(makeWorld, binding) {
  const [world, issuer] = await Promise.all([makeWorld(), startIssuer()]);
  const { host } = await world.host({
    agents: [{ ...scripted, extendedCard: { description: 'for those who are let in' } }],
    tenants: ['acme', 'globex'],
    auth: {
      jwt: { ...issuer.settings, tenantClaim: 'org' },
      scopes: { operations: Object.fromEntries(GROUPS.map((group) => [group, [group]])) },
    },
    features: [pushNotifications({ secrets: ['s'.repeat(32)], tenants: { acme: { allowLoopback: true } } })],
  });
  async function at(tenant) {
    const { supportedInterfaces } = await fetchCard(`${host.url}/tenants/${tenant}`);
    const named = supportedInterfaces.find((each) => each.protocolBinding === (binding.uri ?? binding.name));
    const caller = await binding.open(named);
    onTestFinished(() => caller.close());
    return caller;
  }
  const as = async (claims) => bearer(await issuer.token({ org: 'acme', scope: GROUPS.join(' '), ...claims }));
  return { world, as, acme: await at('acme'), globex: await at('globex') };
}

everywhere((makeWorld, binding) => {
  test('no stranger reads or changes anything, by any operation', async () => {
    const { world, as, acme, globex } = await setUp(makeWorld, binding);
    const alice = await as({});
    const url = await serverOf((_, response) => response.end());
    const { task } = (
      await acme.call('SendMessage', script([...START, ['chunk', SECRET], ['status', 'AUTH_REQUIRED']]), alice)
    ).result;
    const { id } = task;
    await acme.call('CreateTaskPushNotificationConfig', { taskId: id, id: 'hook', url }, alice);
    const ran = world.signal();
    const answer = () => script([['note', ran.file], DONE], { taskId: id });
    const requests = {
      GetTask: { id },
      ListTasks: { contextId: task.contextId, includeArtifacts: true },
      SubscribeToTask: { id },
      GetTaskPushNotificationConfig: { taskId: id, id: 'hook' },
      ListTaskPushNotificationConfigs: { taskId: id },
      CreateTaskPushNotificationConfig: { taskId: id, id: 'other', url },
      DeleteTaskPushNotificationConfig: { taskId: id, id: 'hook' },
      GetExtendedAgentCard: {},
      SendMessage: answer(),
      SendStreamingMessage: answer(),
      CancelTask: { id },
    };
    expect(Object.keys(requests).sort()).toEqual(Object.values(OPERATION_GROUPS).flat().sort());
    async function attempt(caller, operation, headers, params = requests[operation]) {
      try {
        if (!/Stream|Subscribe/.test(operation)) return await caller.call(operation, params, headers);
        const stream = await caller.stream(operation, params, headers);
        const { value } = await stream.events.next();
        stream.close();
        return { result: value };
      } catch (error) {
        return { reason: error.reason, code: error.code, message: error.message };
      }
    }
    const store = await openStore(world.db);
    onTestFinished(() => store.close());
    const everything = async () => [
      await store.database.query('SELECT * FROM tasks'),
      await store.database.query('SELECT * FROM events'),
      await attempt(acme, 'ListTaskPushNotificationConfigs', alice),
    ];
    const before = await everything();
    const unauthenticated = { reason: 'UNAUTHENTICATED', code: binding.codeOf([-32600, 401, 'UNAUTHENTICATED']) };

    for (const operation of Object.keys(requests)) {
      const scope = GROUPS.filter((group) => group !== groupOf(operation)).join(' ');
      const strangers = {
        anonymous: [{}, unauthenticated],
        'expired token': [await as({ exp: now() - 1 }), unauthenticated],
        'wrong tenant': [await as({ org: 'globex' }), { reason: 'FORBIDDEN' }],
        'unknown tenant': [await as({ org: 'nobody' }), { reason: 'FORBIDDEN' }],
        'missing scope': [await as({ scope }), { reason: 'FORBIDDEN' }],
      };
      for (const [who, [headers, refusal]] of Object.entries(strangers)) {
        expect(await attempt(acme, operation, headers), `${operation}, ${who}`).toMatchObject(refusal);
      }
      if (operation === 'GetExtendedAgentCard') continue;
      // Those who are let in get the very answer that they get for a task that does not exist.
      const missing = '00000000-0000-7000-8000-000000000000';
      const elsewhere = JSON.parse(
        JSON.stringify(requests[operation]).replaceAll(id, missing).replaceAll(task.contextId, missing),
      );
      for (const [caller, headers] of [
        [acme, await as({ sub: 'bob' })],
        [globex, await as({ org: 'globex' })],
      ]) {
        const outcome = await attempt(caller, operation, headers);
        const ofMissing = JSON.stringify(await attempt(caller, operation, headers, elsewhere));
        expect(JSON.stringify(outcome).replaceAll(id, missing), operation).toBe(ofMissing);
        expect(outcome, operation).toMatchObject(
          operation === 'ListTasks' ? { result: { tasks: [], totalSize: 0 } } : { reason: 'TASK_NOT_FOUND' },
        );
      }
    }
    expect(await everything()).toEqual(before);
    expect(ran.count()).toBe(0);

    // The same requests do work for their owner, so it was the caller that was refused.
    const { SendMessage: _, SendStreamingMessage: __, ...others } = requests;
    for (const operation of Object.keys(others)) {
      expect(await attempt(acme, operation, alice), operation).toHaveProperty('result');
    }
    expect(stateOf((await acme.call('GetTask', { id }, alice)).result)).toBe('CANCELED');
    expect(world.errors).toEqual([]);
  });

  test("another caller's context is refused like one that does not exist, and its task cannot be referred to", async () => {
    const { as, acme } = await setUp(makeWorld, binding);
    const [alice, bob] = [await as({}), await as({ sub: 'bob' })];
    const send = (headers, message) => acme.call('SendMessage', script([...START, ['report'], DONE], message), headers);
    const { id, contextId } = (await send(alice)).result.task;
    const theirs = await send(bob, { contextId }).catch((error) => error);
    expect(theirs).toMatchObject({ reason: 'INVALID_PARAMS', field: 'message.contextId' });
    await expect(send(bob, { contextId: 'made-up' })).rejects.toThrow(theirs.message);
    const reportOf = async (...args) => (await send(...args)).result.task.artifacts[0].parts[0].data;
    expect(await reportOf(bob, { referenceTaskIds: [id] })).toMatchObject({ references: [] });
    expect(await reportOf(alice, { contextId, referenceTaskIds: [id] })).toMatchObject({
      references: [id],
      context: [id],
    });
  });

  test('a stream ends when its token expires, and the task runs on', async () => {
    const { world, as, acme } = await setUp(makeWorld, binding);
    const [gate, alice] = [world.signal(), await as({})];
    const begin = script([...START, ['gate', gate.file], DONE], {}, { returnImmediately: true });
    const { id } = (await acme.call('SendMessage', begin, alice)).result.task;
    const following = acme.stream('SubscribeToTask', { id }, await as({ exp: Date.now() / 1000 + 0.5 }));
    await expect(following.then(({ events }) => collect(events))).rejects.toThrow(/expired/);
    expect(stateOf((await acme.call('GetTask', { id }, alice)).result)).toBe('WORKING');
  });
});
