import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { SendMessageRequest, StreamResponse, Task, TaskPushNotificationConfig } from '@a2a-js/sdk';
import { TaskNotFoundError, UnsupportedOperationError } from '@a2a-js/sdk/errors';
import { describe, expect, test } from 'vitest';
import { connect, createApiKey } from '../../src/host/index.js';
import {
  bindings,
  collect,
  DONE,
  numbers,
  START,
  script,
  seenIn,
  stateOf,
  textsOf,
  until,
  world,
} from '../host/harness/index.js';
import { pushing, webhook } from '../push/harness.js';

const request = (...args) => SendMessageRequest.fromJSON(script(...args));
const seen = (events) => seenIn(events.map((event) => StreamResponse.toJSON(event)));

describe.each(bindings.filter(({ uri }) => uri))('our client over $name', (binding) => {
  const open = (url, options = {}) => connect(url, { binding: binding.name, ...options });

  test('has every operation, and the errors of the SDK', async () => {
    const { host } = await (await world(binding)).host(pushing());
    const client = await open(host.agentUrl('rerunnable'));
    expect(client.agentInterface.protocolBinding).toBe(binding.uri);
    const { id } = await client.sendMessage(request([['report'], ['status', 'INPUT_REQUIRED']]), {
      extensions: ['urn:test:one'],
    });
    expect(Task.toJSON(await client.get(id)).artifacts[0].parts[0].data.extensions).toEqual(['urn:test:one']);
    expect((await client.list()).tasks.map((task) => task.id)).toEqual([id]);

    const config = TaskPushNotificationConfig.fromJSON({ taskId: id, id: 'c', url: (await webhook()).url });
    expect(await client.sdk.createTaskPushNotificationConfig(config)).toEqual(config);
    expect(await client.sdk.getTaskPushNotificationConfig(config)).toEqual(config);
    expect((await client.sdk.listTaskPushNotificationConfig({ taskId: id })).configs).toEqual([config]);
    await client.sdk.deleteTaskPushNotificationConfig(config);
    await expect(client.sdk.getTaskPushNotificationConfig(config)).rejects.toThrow(TaskNotFoundError);

    const subscription = client.sdk.resubscribeTask({ id });
    await subscription.next();
    expect(stateOf(Task.toJSON(await client.cancel(id)))).toBe('CANCELED');
    expect(seen(await collect(subscription)).state).toBe('CANCELED');
    await expect(collect(client.sdk.resubscribeTask({ id }))).rejects.toThrow(UnsupportedOperationError);
    await expect(client.sdk.transport.getExtendedAgentCard({})).rejects.toThrow(/extended card/);
  });

  test('keeps many long streams apart on one connection', async () => {
    const { host } = await (await world(binding)).host();
    const { sdk } = await open(host.url);
    const streams = [0, 1, 2, 3, 4].map((n) =>
      collect(sdk.sendMessageStream(request([...START, ['chunks', n, 500], DONE]))),
    );
    for (const [n, events] of (await Promise.all(streams)).entries()) {
      expect(seen(events)).toEqual({ texts: numbers(n, 500), state: 'COMPLETED' });
    }
  });

  test('leaves a stream, by a break or a signal, without cancelling its task', async () => {
    const w = await world(binding);
    const { host, a } = await w.host();
    const [client, gate, controller] = [await open(host.url), w.signal(), new AbortController()];
    const { id } = await a.begin([...START, ['gate', gate.file], ['chunk', 'x'], DONE]);
    const aborted = client.sdk.resubscribeTask({ id }, { signal: controller.signal });
    await aborted.next();
    for await (const _ of client.sdk.resubscribeTask({ id })) break;
    controller.abort(new Error('Enough.'));
    await expect(collect(aborted)).rejects.toThrow('Enough.');
    await until(() => expect(host.load).toEqual({ tasks: 1, followers: 0 }));
    gate.open();
    expect(textsOf(await a.reaches(id, 'COMPLETED'))).toEqual(['x']);
  });

  test('presents its key, and is refused without one', async () => {
    const { key, sha256 } = createApiKey();
    const auth = { apiKeys: [{ caller: 'ann', tenant: 'north', sha256 }] };
    const { host } = await (await world(binding)).host({ auth, tenants: ['north'] });
    const url = `${host.url}/tenants/north/agents/rerunnable`;
    const client = await open(url, { apiKey: key });
    const { id } = await client.sendMessage(request([DONE]));
    expect((await (await connect(url, { apiKey: key })).get(id)).id).toBe(id);
    await expect((await open(url)).get(id)).rejects.toThrow(/Authentication is required/);
  });

  test('holds a process open while it waits, and no longer', async () => {
    const w = await world(binding);
    const [{ host }, gate] = [await w.host(), w.signal()];
    const library = pathToFileURL(join(import.meta.dirname, '../../dist/host/index.js'));
    const code = `const client = await (await import('${library}')).connect('${host.url}', { binding: '${binding.name}' });
      console.log((await client.sendMessage(${JSON.stringify(request([...START, ['gate', gate.file], DONE]))})).status.state);
      process.on('exit', () => console.log('exit'));
      setTimeout(() => console.log('held open'), 20_000).unref();`;
    const ran = promisify(execFile)(process.execPath, ['--input-type=module', '-e', code]);
    await Promise.race([ran, until(() => expect(host.load.tasks).toBe(1))]);
    gate.open();
    expect((await ran).stdout).toBe('3\nexit\n');
  });
});
