import { execFileSync } from 'node:child_process';
import { on } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SendMessageRequest, StreamResponse } from '@a2a-js/sdk';
import { connectAsync } from 'mqtt';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect, mqttBinding } from '../../src/host/index.js';
import {
  collect,
  configFile,
  DONE,
  numbers,
  START,
  scratchFolder,
  script,
  seenIn,
  until,
  world,
} from '../host/harness/index.js';
import { MOSQUITTO, startMosquitto } from '../host/harness/mosquitto.js';

const [REQUEST, DISCOVERY, REPLY] = ['request', 'discovery', 'reply'].map((kind) => `$a2a/v1/${kind}/o/u/scripted`);
const through = (url, more = {}) => ({ features: [mqttBinding({ url, org: 'o', unit: 'u', ...more })] });
const request = (...args) => SendMessageRequest.fromJSON(script(...args));
const open = (host, options = {}) => connect(host.url, { binding: 'mqtt', ...options });

async function listener(url, topics) {
  const client = await connectAsync(url, { protocolVersion: 5, reconnectPeriod: 0 });
  onTestFinished(() => void client.on('error', () => {}).end(true));
  const messages = on(client, 'message');
  await client.subscribeAsync(topics, { qos: 1 });
  async function next() {
    const [topic, payload, { properties }] = (await messages.next()).value;
    return { topic, ...properties, said: { ...properties.userProperties }, body: JSON.parse(payload) };
  }
  function ask(frame, properties = {}) {
    const usual = { responseTopic: REPLY, correlationData: Buffer.from('c'), userProperties: { 'a2a-version': '1.0' } };
    const payload = typeof frame === 'string' ? frame : JSON.stringify({ jsonrpc: '2.0', id: 1, ...frame });
    const given = Object.entries({ ...usual, ...properties }).filter(([, value]) => value);
    return client.publishAsync(REQUEST, payload, { qos: 1, properties: Object.fromEntries(given) });
  }
  return { client, next, ask };
}

test('MQTT settings that would expose the host are refused before anything is dialled', async () => {
  expect(() => through('mqtt://broker.test')).toThrow(/mqtts/);
  expect(() => through('mqtts://ann:hush@broker.test')).toThrow(/no user name/);
  expect(() => through('mqtt://127.0.0.1', { unit: 'a/#' })).toThrow(/unit/);
  const published = through('mqtt://127.0.0.1:0', { publicUrl: 'mqtts://broker.test' });
  await expect((await world()).host(published)).rejects.toThrow(/without authentication/);
});

describe.skipIf(!MOSQUITTO)('MQTT through Mosquitto', () => {
  test('the card is retained, and says when the host has left or died', async () => {
    const [w, { url }] = [await world(), await startMosquitto()];
    const { host } = await w.host(through(url));
    const { next } = await listener(url, DISCOVERY);
    const { body, said } = await next();
    const client = await connect(body, { binding: 'mqtt' });
    expect([said['a2a-status'], (await client.list()).totalSize]).toEqual(['online', 0]);
    await host.close();
    expect((await next()).said).toMatchObject({ 'a2a-status': 'offline', 'a2a-status-source': 'agent' });
    await expect(client.list()).rejects.toThrow(/No agent is listening/);
    const { kill } = await w.serve(['--config', configFile({ mqtt: { url, org: 'o', unit: 'u' } })]);
    expect((await next()).said['a2a-status']).toBe('online');
    await kill();
    expect((await next()).said).toMatchObject({ 'a2a-status': 'offline', 'a2a-status-source': 'lwt' });
  });

  test('of two replicas one answers, and the other steps in when it dies', async () => {
    const [w, { url }] = [await world(), await startMosquitto()];
    const { host } = await w.host(through(url));
    const { kill } = await w.serve(['--config', configFile({ mqtt: { url, org: 'o', unit: 'u' } })]);
    const [client, runs] = [await open(host), w.signal()];
    for (let n = 0; n < 10; n++) await client.sendMessage(request([['note', runs.file], DONE]));
    expect(runs.count()).toBe(10);
    const { next } = await listener(url, DISCOVERY);
    await next();
    await kill();
    expect([(await next()).said['a2a-status'], (await next()).said['a2a-status']]).toEqual(['offline', 'online']);
    expect((await client.list()).totalSize).toBe(10);
  });

  test('a bad request is answered if it has a way back, and a reply goes to no other kind of topic', async () => {
    const [w, { url }] = [await world(), await startMosquitto()];
    const { a } = await w.host(through(url));
    const { next, ask } = await listener(url, ['$a2a/v1/reply/#', '$a2a/v1/event/#', 'doors/#']);
    const send = { method: 'SendMessage', params: script([DONE]) };
    for (const responseTopic of [undefined, 'doors/open', '$a2a/v1/event/o/u/x', `${REPLY}${'/x'.repeat(300)}`]) {
      await ask(send, { responseTopic });
    }
    for (const [frame, properties, code] of [
      ['{', {}, -32700],
      [send, { correlationData: undefined }, -32600],
      [send, { userProperties: undefined }, -32009],
      [{ method: 'Other' }, {}, -32601],
    ]) {
      await ask(frame, properties);
      expect(await next()).toMatchObject({ topic: REPLY, body: { error: { code } } });
    }
    expect([(await a.list()).totalSize, w.errors]).toEqual([0, []]);
  });

  test('a request delivered twice is served once, and a requester that has gone is forgotten', async () => {
    const [w, { url }] = [await world(), await startMosquitto()];
    const { host, a } = await w.host({ ...through(url), limits: { heartbeatMs: 20, stalledReaderMs: 500 } });
    const { id } = await a.send([['status', 'INPUT_REQUIRED']]);
    const { next, ask } = await listener(url, REPLY);
    await Promise.all([0, 1].map(() => ask({ method: 'SubscribeToTask', params: { id } })));
    const replies = [await next(), await next(), await next()];
    expect(replies.map(({ said }) => said['a2a-seq'])).toEqual(['1', '2', '3']);
    expect(replies[2].body.error.message).toMatch(/not acknowledged/);
    expect(host.load.followers).toBe(0);
  });

  test('a stream is followed whole through a restart of the broker', async () => {
    const [w, broker] = [await world(), await startMosquitto()];
    const [{ host }, gate] = [await w.host(through(broker.url)), w.signal()];
    const stream = (await open(host)).stream(request([...START, ['gate', gate.file], ['chunks', 0, 10], DONE]));
    const { value: first } = await stream.next();
    await broker.stop();
    gate.open();
    await until(() => expect(String(w.errors)).toMatch(/broker was lost/));
    await startMosquitto([], broker.port);
    const events = [first, ...(await collect(stream))].map((event) => StreamResponse.toJSON(event));
    expect(seenIn(events)).toEqual({ texts: numbers(0, 10), state: 'COMPLETED' });
  });

  test("what is over the broker's limit is an error, and costs neither side its connection", async () => {
    const [w, { url }] = [await world(), await startMosquitto(['max_packet_size 20000'])];
    const client = await open((await w.host(through(url))).host);
    await expect(client.sendMessage(request([['chunk', 'x'.repeat(30_000)]]))).rejects.toThrow(/request is over/);
    await expect(client.sendMessage(request([['chunks', 0, 1, 30_000], DONE]))).rejects.toThrow(/response is over/);
    expect([(await client.list({ includeArtifacts: false })).totalSize, w.errors]).toEqual([1, []]);
  });

  test('our client sends again when unanswered, drops a repeated reply, and notices a lost one', async () => {
    const { url } = await startMosquitto();
    const agent = await listener(url, REQUEST);
    const supportedInterfaces = [
      { url: `${url}/${REQUEST}`, protocolBinding: 'urn:citewire:bindings:mqtt:v1', protocolVersion: '1.0' },
    ];
    const card = { name: 'Lossy', capabilities: { streaming: true }, supportedInterfaces };
    const stream = (await connect(card, { mqtt: { replyMs: 1500 } })).sdk.resubscribeTask({ id: 't' });
    const first = stream.next();
    const [ignored, { responseTopic, correlationData, body }] = [await agent.next(), await agent.next()];
    expect([ignored.body, ignored.correlationData.equals(correlationData)]).toEqual([body, false]);
    for (const seq of ['1', '1', '2', '4']) {
      const payload = JSON.stringify({ jsonrpc: '2.0', id: body.id, result: { task: { id: seq } } });
      agent.client.publish(responseTopic, payload, {
        qos: 1,
        properties: { correlationData, userProperties: { 'a2a-seq': seq } },
      });
    }
    expect([await first, await stream.next()].map(({ value }) => value.payload.value.id)).toEqual(['1', '2']);
    await expect(stream.next()).rejects.toThrow(/lost reply 3/);
  });

  test('a broker with TLS, passwords and the documented access rules keeps callers apart', async () => {
    const folder = scratchFolder();
    const [cert, key, passwords, acl] = ['cert', 'key', 'passwords', 'acl'].map((name) => join(folder, name));
    const subject = '-subj /CN=broker -addext subjectAltName=IP:127.0.0.1';
    const make = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes ${subject}`.split(' ');
    execFileSync('openssl', [...make, '-keyout', key, '-out', cert], { stdio: 'ignore' });
    writeFileSync(passwords, 'host:one\nann:two\nbob:three\n');
    execFileSync('mosquitto_passwd', ['-U', passwords]);
    const manual = readFileSync(join(import.meta.dirname, '../../docs/bindings.md'), 'utf8');
    writeFileSync(acl, /```text\n(pattern [^`]+)```/.exec(manual)[1]);
    const { port } = await startMosquitto([
      `certfile ${cert}`,
      `keyfile ${key}`,
      `password_file ${passwords}`,
      `acl_file ${acl}`,
    ]);
    const [url, ca, w] = [`mqtts://127.0.0.1:${port}`, readFileSync(cert, 'utf8'), await world()];
    const settings = { org: 'acme', unit: 'research', username: 'host', password: 'one', ca };
    await expect(w.host(through(url, { ...settings, ca: undefined }))).rejects.toThrow(/self.signed/);
    await expect(w.host(through(url, { ...settings, password: 'hush' }))).rejects.toThrow(/Not authorized\.$/);
    const { host } = await w.host(through(url, settings));
    const ann = { url, username: 'ann', password: 'two', name: 'acme/research/ann' };
    const as = (mqtt) => open(host, { tls: { ca }, mqtt });
    const events = await collect((await as(ann)).sdk.sendMessageStream(request([['chunks', 0, 300], DONE])));
    expect(events).toHaveLength(302);
    await expect((await as({ ...ann, url: 'mqtts://other.test' })).list()).rejects.toThrow(/Not authorized/);
    await expect((await as({ ...ann, name: 'acme/research/bob', replyMs: 100 })).list()).rejects.toThrow(
      /did not answer/,
    );
  });
});
