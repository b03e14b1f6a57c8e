import { randomUUID } from 'node:crypto';
import { EventEmitter, on, once } from 'node:events';
import { json } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import { mqttBinding } from '../../../src/host/bindings/mqtt.js';
import { webSocketBinding } from '../../../src/host/bindings/websocket.js';
import { startMosquitto } from './mosquitto.js';
import { defined, listOf, Refused, refusal } from './refused.js';

// Callers for the two custom bindings, written from their specifications with nothing of the product's client.

/** `start` sends a request, and gives its replies as `{ frame, extensions }` and a way to cancel its stream. */
function callerOver(start, close) {
  const unwrap = ({ frame }) => {
    if (!frame.error) return frame.result;
    throw refusal(frame.error, frame.error.data?.find((detail) => detail.retryDelay)?.retryDelay.slice(0, -1) ?? null);
  };
  return {
    close,
    async call(...args) {
      const { value } = await (await start(...args)).replies.next();
      return { result: unwrap(value), extensions: listOf(value.extensions) };
    },
    async stream(...args) {
      const { replies, cancel } = await start(...args);
      const { value: first } = await replies.next();
      unwrap(first);
      async function* events() {
        for (let reply = first; !reply.frame.method; reply = (await replies.next()).value) yield unwrap(reply);
      }
      return { events: events(), extensions: listOf(first.extensions), close: cancel };
    },
  };
}

function openWebSocket({ url, tenant }, tls = {}) {
  const sockets = new Map();
  async function dial(credentials) {
    const headers = { ...Object.fromEntries(credentials), 'a2a-version': '1.0' };
    const socket = new WebSocket(url, 'a2a.v1', { ...tls, headers, maxPayload: 0 });
    const link = { socket, calls: new EventEmitter().setMaxListeners(0).on('error', () => {}), unread: 0 };
    socket.on('message', (data) => {
      const frame = JSON.parse(data);
      link.unread += data.length;
      // As with the other bindings, a test that does not read holds the host back.
      if (frame.result?.artifactUpdate && link.unread > 2 ** 20) socket.pause();
      link.calls.emit(frame.id ?? frame.params?.id, frame, data.length);
    });
    socket
      .on('error', () => {})
      .on('close', (code, reason) => link.calls.emit('error', new Refused(String(reason), { code })));
    const refused = once(socket, 'unexpected-response').then(async ([, response]) => {
      throw refusal((await json(response)).error, response.headers['retry-after'] ?? null);
    });
    await Promise.race([once(socket, 'open'), refused]);
    return link;
  }
  async function start(method, params, headers = {}) {
    const isCredential = ([name]) => name === 'authorization' || name === 'x-api-key';
    const credentials = defined(headers).filter(isCredential);
    const serviceParams = Object.fromEntries(Object.entries(headers).filter((entry) => !isCredential(entry)));
    const key = String(credentials);
    const known = sockets.get(key);
    const isOpen = known && (await known.catch(() => undefined))?.socket.readyState === WebSocket.OPEN;
    if (!isOpen && sockets.get(key) === known) sockets.set(key, dial(credentials));
    const link = await sockets.get(key);
    const id = randomUUID();
    const frames = on(link.calls, id);
    const send = (frame) => link.socket.send(JSON.stringify({ jsonrpc: '2.0', ...frame }));
    send({ id, method, params: { tenant, ...params }, serviceParams });
    async function* replies() {
      for await (const [frame, size] of frames) {
        link.unread -= size;
        if (link.unread <= 2 ** 20) link.socket.resume();
        yield { frame, extensions: frame.serviceParams?.['a2a-extensions'] };
      }
    }
    return { replies: replies(), cancel: () => send({ method: 'ws/CancelStream', params: { id } }) };
  }
  return callerOver(start, () => {
    for (const link of sockets.values()) link.then(({ socket }) => socket.terminate()).catch(() => {});
  });
}

async function openMqtt({ url, tenant }) {
  const { connectAsync } = await import('mqtt');
  const { host, pathname } = new URL(url);
  const client = await connectAsync(`mqtt://${host}`, { protocolVersion: 5, reconnectPeriod: 0 });
  client.stream.setNoDelay(true);
  const responseTopic = `$a2a/v1/reply/test/test/caller/${randomUUID()}`;
  const calls = new EventEmitter().setMaxListeners(0);
  client
    .on('error', () => {})
    .on('message', (_, __, packet) => calls.emit(String(packet.properties.correlationData), packet));
  await client.subscribeAsync(responseTopic, { qos: 1 });
  const publish = (topic, frame, properties) =>
    client.publish(topic, JSON.stringify({ jsonrpc: '2.0', ...frame }), { qos: 1, properties });
  const names = { authorization: 'a2a-authorization', 'x-api-key': 'a2a-api-key' };
  async function start(method, params, headers) {
    const id = randomUUID();
    const packets = on(calls, id);
    const userProperties = Object.fromEntries(defined(headers).map(([name, value]) => [names[name] ?? name, value]));
    const properties = {
      responseTopic,
      correlationData: Buffer.from(id),
      userProperties: { 'a2a-test': '1', ...userProperties },
    };
    publish(pathname.slice(1), { id, method, params: { tenant, ...params } }, properties);
    let control;
    async function* replies() {
      for await (const [{ payload, properties }] of packets) {
        const said = properties.userProperties;
        control = properties.responseTopic;
        if (said['a2a-ack-requested'])
          publish(control, { method: 'mqtt/Ack', params: { seq: Number(said['a2a-seq']) } });
        const frame = JSON.parse(payload);
        if (frame.method !== 'mqtt/Heartbeat') yield { frame, extensions: said['a2a-extensions'] };
      }
    }
    return { replies: replies(), cancel: () => publish(control, { method: 'mqtt/CancelStream' }) };
  }
  return callerOver(start, () => void client.end(true));
}

export const webSocket = {
  name: 'WebSocket',
  uri: 'https://a2a-protocol.org/bindings/experimental-websocket/v1',
  carriesJson: true,
  codeOf: ([jsonRpc, http]) => ({ 401: 401, 403: -32000, 413: 1009, 429: -32000 })[http] ?? jsonRpc,
  open: openWebSocket,
  prepare: async () => ({ feature: webSocketBinding() }),
};

export const mqtt = {
  name: 'MQTT',
  uri: 'urn:citewire:bindings:mqtt:v1',
  carriesJson: true,
  codeOf: ([jsonRpc]) => jsonRpc,
  open: openMqtt,
  /** Each host has a broker of its own, so that a test can choose which host it calls. */
  async prepare() {
    const settings = { url: (await startMosquitto()).url, org: 'test', unit: 'test' };
    return { feature: mqttBinding(settings), config: { mqtt: settings } };
  },
};
