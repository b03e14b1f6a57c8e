import { TaskNotCancelableError } from '@a2a-js/sdk/errors';
import { describe, expect, test } from 'vitest';
import { collect, envelopesOf, parcelOf, reportOf, textOf } from '../../src/api/a2a.js';
import { EXTENSION_URI } from '../../src/contract/recognise.js';
import { sha256 } from '../../src/custody/digest.js';
import { connect } from '../../src/host/index.js';
import { envelope, portEnvelope } from '../mill.js';
import { blamed, GO, gate, gatewayFor, requestOf, stateOf } from './set-up.js';

const CITED = [{ text: envelope().claim }, { data: envelope() }];
const verdicts = (carrier) => reportOf(carrier)?.claims.map(({ verdict }) => verdict);

test("the card is the upstream's, with the extension, and without its address and its security", async () => {
  const card = {
    capabilities: { streaming: true, extensions: [{ uri: 'urn:other' }] },
    securitySchemes: { key: { apiKeySecurityScheme: { location: 'header', name: 'x-key' } } },
    securityRequirements: [{ schemes: { key: {} } }],
  };
  const { client, upstream } = await gatewayFor(() => {}, { agent: { card } });
  expect(client.card).toMatchObject({ name: 'stock-agent', version: '2.1.0', skills: [{ id: 'work' }] });
  expect(client.card.capabilities?.extensions.map(({ uri }) => uri)).toEqual(['urn:other', EXTENSION_URI]);
  expect(JSON.stringify(client.card)).not.toMatch(new RegExp(`x-key|${upstream.url}`));
});

test("the upstream's extended card passes too, with the extension", async () => {
  const agent = { card: { capabilities: { extendedAgentCard: true } }, extended: { description: 'For members.' } };
  const apiKey = 'ann-key-'.repeat(5);
  const auth = { apiKeys: [{ caller: 'ann', sha256: sha256(apiKey) }] };
  const options = { agent, gateway: { extendedCard: true }, auth, client: { apiKey } };
  const { client, upstream } = await gatewayFor(() => {}, options);
  const card = await client.sdk.getAgentCard();
  expect([client.card.description, card.description]).toEqual(['Knows nothing of citations.', 'For members.']);
  expect(card.capabilities?.extensions.map(({ uri }) => uri)).toContain(EXTENSION_URI);
  expect(JSON.stringify(card)).not.toContain(upstream.url);
});

describe.each([
  ['JSON-RPC', {}],
  ['HTTP+JSON', { binding: 'HTTP+JSON' }],
  ['gRPC', { binding: 'GRPC' }],
  ['version 0.3', { version: '0.3' }],
  ['no streaming', { streaming: false }],
])('an upstream with %s', (_, agent) => {
  test('answers with a task, which can be got and listed', async () => {
    const { send, client } = await gatewayFor((turn) => turn.answer(CITED), { agent });
    const task = await send(GO);
    expect([stateOf(task), verdicts(task), envelopesOf(task)]).toEqual(['COMPLETED', ['quoted'], [envelope()]]);
    expect(parcelOf(await client.get(task.id))).toEqual(parcelOf(task));
    expect((await client.list()).tasks.map(({ id }) => id)).toEqual([task.id]);
  });

  test('answers with a message', async () => {
    const reply = await (await gatewayFor((turn) => turn.reply(CITED), { agent })).send(GO);
    expect(['messageId' in reply, verdicts(reply)]).toEqual([true, ['quoted']]);
  });

  test('asks for input, and gets it after the gateway has restarted', async () => {
    const gateway = await gatewayFor(
      (turn) => {
        turn.open();
        if (turn.request.task) {
          turn.chunk([{ text: portEnvelope().claim }, { data: portEnvelope() }], { artifactId: 'second' });
          return turn.status('COMPLETED');
        }
        turn.chunk(CITED);
        turn.status('INPUT_REQUIRED', [{ text: 'And the port?' }]);
      },
      { agent },
    );
    const paused = await gateway.send(GO);
    const question = paused.status?.message;
    expect([stateOf(paused), textOf(question?.parts ?? []), verdicts(question)]).toEqual([
      'INPUT_REQUIRED',
      'And the port?',
      ['quoted'],
    ]);
    await gateway.restart();
    const task = await gateway.send([{ text: 'Yes.' }], { taskId: paused.id });
    expect([stateOf(task), verdicts(task), blamed(reportOf(task))]).toEqual(['COMPLETED', ['quoted', 'quoted'], []]);
    expect(parcelOf(task).text).toBe(`${envelope().claim}\n\n${portEnvelope().claim}`);
  });

  test('is cancelled', async () => {
    const stopped = gate();
    const work = async (turn) => {
      turn.open();
      turn.status('WORKING');
      await stopped.opened;
    };
    const cancel = (turn) => {
      turn.status('CANCELED');
      stopped.open();
    };
    const { send, client } = await gatewayFor(work, { agent: { ...agent, cancel } });
    const { id } = await send(GO, {}, { returnImmediately: true });
    expect(stateOf(await client.cancel(id))).toBe('CANCELED');
    await stopped.opened;
  });
});

test.each(['JSONRPC', 'HTTP+JSON', 'GRPC'])(
  'chunks pass at once over %s, to a later subscriber too',
  async (binding) => {
    const seen = gate();
    const work = async (turn) => {
      turn.open();
      turn.chunk([{ text: 'Ore output rose 14% ' }]);
      await seen.opened;
      turn.chunk([{ text: 'in the third quarter.' }, { data: envelope() }], { append: true, lastChunk: true });
      turn.status('COMPLETED');
    };
    const { client } = await gatewayFor(work, { client: { binding } });
    let id = '';
    for await (const { payload } of client.stream(requestOf(GO))) {
      if (payload?.$case === 'task') id = payload.value.id;
      if (payload?.$case === 'artifactUpdate' || (payload?.$case === 'task' && payload.value.artifacts.length)) break;
    }
    const watching = client.watch(id);
    const first = await watching.next();
    seen.open();
    const task = await collect(
      (async function* () {
        if (!first.done) yield first.value;
        yield* watching;
      })(),
    );
    expect([parcelOf(task).text, verdicts(task)]).toEqual([envelope().claim, ['quoted']]);
  },
);

test('a dropped stream is picked up again, with nothing lost or repeated', async () => {
  const cut = gate();
  const { client, upstream } = await gatewayFor(async (turn) => {
    turn.open();
    turn.chunk([{ text: 'Ore output rose 14% ' }]);
    await cut.opened;
    turn.chunk([{ text: 'in the third quarter.' }, { data: envelope() }], { append: true });
    turn.status('COMPLETED');
  });
  async function* cutting() {
    let isCut = false;
    for await (const response of client.stream(requestOf(GO))) {
      if (!isCut && JSON.stringify(response).includes('rose 14%')) {
        isCut = true;
        upstream.server.closeAllConnections();
        cut.open();
      }
      yield response;
    }
  }
  const task = await collect(cutting());
  expect([stateOf(task), parcelOf(task).text, verdicts(task)]).toEqual(['COMPLETED', envelope().claim, ['quoted']]);
});

test('files, other data, metadata, extensions, contexts and references pass through', async () => {
  const requests: ReturnType<typeof JSON.parse>[] = [];
  const parts = [{ raw: 'AAEC', filename: 'a.bin' }, { data: { order: 7 } }, { url: 'https://mill.example/a.png' }];
  const { send, client } = await gatewayFor(
    (turn) => {
      requests.push(turn.request);
      turn.open();
      turn.chunk(turn.parts);
      turn.status('COMPLETED', undefined, { cost: 3, 'citewire.upstream': { taskId: 'forged' } });
    },
    { agent: { card: { capabilities: { streaming: true, extensions: [{ uri: 'urn:other' }] } } } },
  );
  const first = await send(parts, { metadata: { trace: 'a' } });
  expect(first.artifacts[0]?.parts).toEqual(requestOf(parts).message?.parts);
  expect(first.metadata?.cost).toBe(3);
  const followUp = requestOf(parts, { contextId: first.contextId, referenceTaskIds: [first.id] });
  await client.sendMessage(followUp, { extensions: ['urn:other'] });
  expect(requests[0].userMessage.metadata).toEqual({ trace: 'a' });
  expect(requests[1].contextId).toBe(requests[0].contextId);
  expect(requests[1].referenceTasks.map(({ id }) => id)).toEqual([requests[0].taskId]);
  expect(requests[1].context.requestedExtensions).toEqual(['urn:other']);
});

const refuse = ({ body }, response, code, message) =>
  response.json({ jsonrpc: '2.0', id: body.id, error: { code, message } });

test('an upstream that makes its own context ids keeps its conversation, across a restart too', async () => {
  const made: string[] = [];
  const before = (request, response, next) => {
    const { contextId } = request.body.params.message;
    return contextId && !made.includes(contextId) ? refuse(request, response, -32602, 'Unknown context.') : next();
  };
  const work = (turn) => {
    made.push(turn.request.contextId);
    turn.answer(CITED);
  };
  const { send, restart } = await gatewayFor(work, { agent: { before } });
  const { contextId } = await send(GO);
  await send(GO, { contextId });
  await restart();
  await send(GO);
  await send(GO, { contextId });
  expect(made.map((id) => id === made[0])).toEqual([true, true, false, true]);
});

test("two callers' ids do not meet at the upstream, and their credentials do not reach it", async () => {
  const keys = ['ann', 'bob'].map((caller) => ({ caller, key: `${caller}-key-`.repeat(5) }));
  const auth = { apiKeys: keys.map(({ caller, key }) => ({ caller, sha256: sha256(key) })) };
  const seen: { headers; body }[] = [];
  const before = ({ headers, body }, _, next) => {
    seen.push({ headers, body });
    next();
  };
  const { host } = await gatewayFor((turn) => turn.answer(CITED), { agent: { before }, auth });
  for (const { key } of keys) {
    await (await connect(host.url, { apiKey: key })).sendMessage(requestOf(GO, { messageId: 'same' }));
  }
  expect(new Set(seen.map(({ body }) => body.params.message.messageId)).size).toBe(2);
  expect(JSON.stringify(seen)).not.toContain('-key-');
});

describe('failures', () => {
  test('an upstream that dies in the middle of its answer loses none of the claims that it had sent', async () => {
    const work = (turn) => {
      turn.open();
      turn.chunk(CITED);
      return new Promise(() => {});
    };
    const { client, upstream } = await gatewayFor(work, { gateway: { upstream: { reconnectMs: 1 } } });
    async function* killing() {
      for await (const response of client.stream(requestOf(GO))) {
        if (JSON.stringify(response).includes('rose 14%')) upstream.close();
        yield response;
      }
    }
    const task = await collect(killing());
    expect([stateOf(task), envelopesOf(task)]).toEqual(['FAILED', [envelope()]]);
  });

  test('a cancel loses none of the claims that had arrived, however slow the judge', async () => {
    const work = (turn) => {
      turn.open();
      turn.chunk([{ text: 'Ore is up.' }, { data: envelope({ claim: 'Ore is up.' }) }]);
      return new Promise(() => {});
    };
    const judge = { id: 'slow', judge: () => new Promise(() => {}) };
    const agent = { cancel: (turn) => turn.status('CANCELED') };
    const { send, client } = await gatewayFor(work, { agent, verifier: { judge } });
    const { id } = await send(GO, {}, { returnImmediately: true });
    await expect.poll(async () => parcelOf(await client.get(id)).text, { timeout: 60_000 }).toBe('Ore is up.');
    const task = await client.cancel(id);
    expect([stateOf(task), envelopesOf(task)]).toEqual(['CANCELED', [envelope({ claim: 'Ore is up.' })]]);
    expect(reportOf(task.status?.message)).toBeUndefined();
  });

  test.each(['FAILED', 'REJECTED'])('a task that ends %s keeps its state, its reason and its claims', async (state) => {
    const { send } = await gatewayFor((turn) => {
      turn.open();
      turn.chunk(CITED);
      turn.status(state, [{ text: 'Out of time.' }]);
    });
    const task = await send(GO);
    expect([stateOf(task), textOf(task.status?.message?.parts ?? [])]).toEqual([state, 'Out of time.']);
    expect([envelopesOf(task), verdicts(task.status?.message)]).toEqual([[envelope()], ['quoted']]);
  });

  test.each([
    [-32005, 'CONTENT_TYPE_NOT_SUPPORTED'],
    [-32602, 'INVALID_PARAMS'],
    [-32004, 'UNSUPPORTED_OPERATION'],
    [-32008, 'EXTENSION_SUPPORT_REQUIRED'],
  ])('a message that the upstream refuses with %i gets that error, and no task', async (code, reason) => {
    const before = (request, response) => refuse(request, response, code, 'No images.');
    const { send, client } = await gatewayFor(() => {}, { agent: { before } });
    await expect(send(CITED)).rejects.toMatchObject({ reason, message: 'No images.', envelopeCode: code });
    await expect(collect(client.stream(requestOf(GO)))).rejects.toMatchObject({ reason });
    expect((await client.list()).totalSize).toBe(0);
  });

  test.each([-32600, -32603])(
    "the error %i, which is not the caller's fault, fails the task and is named",
    async (code) => {
      const before = (request, response) => refuse(request, response, code, 'Wrong key.');
      const task = await (await gatewayFor(() => {}, { agent: { before } })).send(GO);
      expect(stateOf(task)).toBe('FAILED');
      expect(textOf(task.status?.message?.parts ?? [])).toMatch(/The upstream agent answered \w+: Wrong key/);
    },
  );

  test('why the upstream cannot be reached is told to the operator, and not to the caller', async () => {
    const errors: unknown[] = [];
    const { send, upstream } = await gatewayFor(() => {}, { gateway: { onError: (error) => errors.push(error) } });
    upstream.close();
    const task = await send(GO);
    expect([stateOf(task), errors.length]).toEqual(['FAILED', 1]);
    expect(JSON.stringify(task)).not.toContain('127.0.0.1');
  });

  test('while the upstream is down, a paused task can be neither answered nor cancelled, and stays paused', async () => {
    let isDown = false;
    const before = (_, response, next) => (isDown ? response.status(503).end() : next());
    const work = (turn) => {
      if (turn.request.task) return turn.answer(CITED);
      turn.open();
      turn.status('INPUT_REQUIRED', [{ text: 'Which?' }]);
    };
    const { send, client } = await gatewayFor(work, { agent: { before } });
    const { id } = await send(GO);
    isDown = true;
    expect(stateOf(await send(GO, { taskId: id }))).toBe('INPUT_REQUIRED');
    await expect(client.cancel(id)).rejects.toBeInstanceOf(TaskNotCancelableError);
    isDown = false;
    expect(stateOf(await send(GO, { taskId: id }))).toBe('COMPLETED');
  });

  test('an upstream that waits for authorisation carries on when it comes by another way', async () => {
    const granted = gate();
    const { send, client } = await gatewayFor(async (turn) => {
      turn.open();
      turn.status('AUTH_REQUIRED', [{ text: 'Sign in.' }]);
      await granted.opened;
      turn.chunk(CITED);
      turn.status('COMPLETED');
    });
    const paused = await send(GO);
    expect(stateOf(paused)).toBe('AUTH_REQUIRED');
    granted.open();
    await expect.poll(async () => verdicts(await client.get(paused.id)), { timeout: 60_000 }).toEqual(['quoted']);
  });
});
