import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AgentCard, Artifact, Message, SendMessageRequest, Task, TaskState, TaskStatus } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  citationRequestPart,
  citationsOf,
  collect,
  dataPart,
  envelopesOf,
  handOff,
  parcelOf,
  reportOf,
  textPart,
  withCitations,
} from '../../src/api/a2a.js';
import { createVerifier } from '../../src/api/index.js';
import { startHost } from '../../src/host/index.js';
import { codesOf, envelope, keyringIn, portEnvelope, SOURCES } from '../mill.js';

const keyring = await keyringIn();
const settings = {
  sources: SOURCES,
  onlySources: true,
  judge: 'none',
  keyring,
  policy: { effects: { stale_retrieval: 'ignored', stale_publication: 'ignored' } },
};
const card = {
  name: 'writer',
  description: 'Writes.',
  version: '1',
  capabilities: { streaming: true },
  defaultInputModes: ['text/plain', 'application/json'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'write', name: 'Write', description: 'Writes.', tags: ['write'] }],
};

const SERVERS = {
  async 'the stock SDK'(executor) {
    const app = express();
    const server = app.listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    const url = `http://127.0.0.1:${server.address().port}`;
    const supportedInterfaces = [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }];
    const requestHandler = new DefaultRequestHandler(
      AgentCard.fromJSON({ ...card, supportedInterfaces }),
      new InMemoryTaskStore(),
      executor,
    );
    app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
    app.use(jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
    return url;
  },
  async 'our host'(executor) {
    const folder = mkdtempSync(join(tmpdir(), 'citewire-'));
    const host = await startHost({ agents: [{ card, executor }], db: join(folder, 'tasks.db'), port: 0 });
    onTestFinished(() => host.close().then(() => rmSync(folder, { recursive: true })));
    return host.url;
  },
};

const status = (state) => TaskStatus.fromJSON({ state: `TASK_STATE_${state}` });

/** An executor as the SDK's samples write one. `write` gives the chunks of its one artifact. */
const executorOf = (write) => ({
  async execute(request, bus) {
    const { taskId, contextId } = request;
    bus.publish(AgentEvent.task({ ...Task.fromJSON({ id: taskId, contextId }), status: status('WORKING') }));
    const chunks = write(envelopesOf(request.userMessage), citationsOf(request));
    for (const [at, parts] of chunks.entries()) {
      const artifact = { ...Artifact.fromJSON({ artifactId: 'answer' }), parts };
      await new Promise(setImmediate);
      bus.publish(
        AgentEvent.artifactUpdate({ taskId, contextId, artifact, append: at > 0, lastChunk: at === chunks.length - 1 }),
      );
    }
    bus.publish(AgentEvent.statusUpdate({ taskId, contextId, status: status('COMPLETED') }));
    bus.finished();
  },
  async cancelTask() {},
});

const requestOf = (parts) => ({
  ...SendMessageRequest.fromJSON({}),
  message: {
    ...Message.fromJSON({ messageId: crypto.randomUUID(), role: 'ROLE_USER' }),
    parts: [textPart('Write.'), ...parts],
  },
});
const outcomes = (carrier) => reportOf(carrier).claims.map((claim) => [claim.verdict, ...codesOf(claim)]);
const prose = (envelopes) => textPart(envelopes.map(({ claim }) => claim).join(' '));
const withSource = (each, changes) => ({ ...each, sources: [{ ...each.sources[0], ...changes }] });

describe.each(Object.entries(SERVERS))('on %s', (_, serve) => {
  const connect = async (executor, options = {}) =>
    new ClientFactory().createFromUrl(
      await serve(withCitations(executor, { agent: 'writer', ...settings, ...options })),
    );
  const ask = async (write, envelopes = [envelope()], options = {}) =>
    (await connect(executorOf(write), options)).sendMessage(requestOf(envelopes.map(dataPart)));

  test('an agent that knows nothing of citations answers with them, after its text', async () => {
    const sent = [envelope({ trace: 'kept' }), portEnvelope()];
    const task = await ask((envelopes) => [[prose(envelopes)]], sent);
    expect(task.status.state).toBe(TaskState.TASK_STATE_COMPLETED);
    expect(task.artifacts[0].parts.slice(0, 3)).toEqual([prose(sent), ...sent.map(dataPart)]);
    expect(outcomes(task)).toEqual([['quoted'], ['quoted']]);
  });

  test('a number changed in a quote is caught', async () => {
    const task = await ask(([each]) => [
      [prose([each]), dataPart(withSource(each, { supporting_excerpt: each.claim.replace('14', '41') }))],
    ]);
    expect(outcomes(task)).toEqual([['rejected', 'envelope_changed', 'quote_altered']]);
    expect(reportOf(task).claims[0].findings[0].message).toBe('writer changed an excerpt.');
  });

  test('a number changed in the text is caught, and marked there', async () => {
    const task = await ask(([each]) => [[textPart(`${each.claim.replace('14', '41')} Is that all?`)]]);
    expect(outcomes(task)).toEqual([['quoted'], ['unverified', 'number_unmatched']]);
    expect(parcelOf(task).text).toBe(
      'Ore output rose 41% in the third quarter. [unverified: figure not in the source] Is that all?',
    );
  });

  test('an invented source is caught', async () => {
    const invented = portEnvelope({}, { url: 'https://journal.example/ports' });
    expect(outcomes(await ask(([each]) => [[prose([each, invented]), dataPart(invented)]]))).toEqual([
      ['unverified', 'never_retrieved'],
      ['quoted'],
    ]);
  });

  test('model output that is passed on as primary is caught', async () => {
    const task = await ask(
      ([each]) => [[prose([each]), dataPart(withSource(each, { source_type: 'primary' }))]],
      [envelope({}, { source_type: 'model-generated' })],
    );
    expect(outcomes(task)).toEqual([['rejected', 'source_promoted']]);
  });

  test('a claim that the agent drops comes back, in the artifact and in the text', async () => {
    const task = await ask(([each]) => [[prose([each]), dataPart(each)]], [envelope(), portEnvelope()]);
    expect(outcomes(task)).toEqual([['quoted'], ['unverified', 'claim_dropped']]);
    expect(envelopesOf(task)).toEqual([envelope(), portEnvelope()]);
    expect(parcelOf(task).text).toMatch(/300 ships in October\. \[unverified: claim dropped/);
  });

  test('a failed claim that is declared unused leaves only the text', async () => {
    const write = ([each, bad], citations) => {
      expect(citations.received.claims.map(({ verdict }) => verdict)).toEqual(['quoted', 'rejected']);
      citations.unused(bad);
      return [[prose([each])]];
    };
    const task = await ask(write, [envelope(), portEnvelope({}, { supporting_excerpt: 'Whales sing.' })]);
    expect([parcelOf(task).text, outcomes(task)]).toEqual([
      envelope().claim,
      [['quoted'], ['rejected', 'quote_not_found']],
    ]);
  });

  test('a report that the agent makes up never reaches the client', async () => {
    const task = await ask((envelopes) => [
      [prose(envelopes), dataPart({ citewire: 'report', report: 'all is well' })],
    ]);
    expect(JSON.stringify(task)).not.toContain('all is well');
  });

  test('streamed chunks pass as they come, and the last one brings the verdicts', async () => {
    const client = await connect(
      executorOf(() =>
        ['Ore output rose 4', '1% in the third quarter. ', 'Any questions?'].map((text) => [textPart(text)]),
      ),
    );
    const chunks = [];
    async function* watch() {
      for await (const event of client.sendMessageStream(requestOf([dataPart(envelope())]))) {
        if (event.payload.$case === 'artifactUpdate') chunks.push(event.payload.value);
        yield event;
      }
    }
    const task = await collect(watch());
    expect(chunks.map(({ lastChunk }) => lastChunk)).toEqual([false, false, true]);
    expect(parcelOf(task).text).toMatch(/Any questions\?\n\nOre output rose 41% in the third quarter\. \[unverified/);
  });

  test('artifacts that come in updates and in a snapshot are signed in the order in which they stand', async () => {
    const execute = async ({ taskId, contextId }, bus) => {
      const task = { ...Task.fromJSON({ id: taskId, contextId }), status: status('WORKING') };
      const [first, second] = [envelope(), portEnvelope()].map((each, at) => ({
        ...Artifact.fromJSON({ artifactId: `part-${at}` }),
        parts: [prose([each])],
      }));
      bus.publish(AgentEvent.task(task));
      bus.publish(AgentEvent.artifactUpdate({ taskId, contextId, artifact: first, append: false, lastChunk: true }));
      bus.publish(AgentEvent.task({ ...task, artifacts: [second] }));
      bus.publish(AgentEvent.statusUpdate({ taskId, contextId, status: status('COMPLETED') }));
      bus.finished();
    };
    const hop = await (await createVerifier(settings)).hop({ agent: 'researcher' });
    for (const each of [envelope(), portEnvelope()]) hop.add(each);
    await handOff(hop, await connect({ execute, async cancelTask() {} }), { text: 'Write.' });
    expect((await hop.check()).summary.quoted).toBe(2);
  });

  test('an answer in a message gets its citations too', async () => {
    const execute = async (request, bus) => {
      const blank = Message.fromJSON({ messageId: 'reply', role: 'ROLE_AGENT', contextId: request.contextId });
      bus.publish(AgentEvent.message({ ...blank, parts: [prose([envelope()])] }));
      bus.finished();
    };
    const strict = await connect(
      {
        execute: (request, bus) => {
          citationsOf(request).add(envelope({ confidence: 2 }));
          return execute(request, bus);
        },
      },
      { policy: { on_rejected: 'reject' } },
    );
    const refused = await strict.sendMessage(requestOf([]));
    expect([refused.status.state, outcomes(refused)]).toEqual([
      TaskState.TASK_STATE_REJECTED,
      [['rejected', 'invalid_envelope']],
    ]);
    const reply = await (await connect({ execute, async cancelTask() {} })).sendMessage(
      requestOf([dataPart(envelope())]),
    );
    expect([reply.messageId, envelopesOf(reply), outcomes(reply)]).toEqual(['reply', [envelope()], [['quoted']]]);
  });

  test('a request may have a task with a rejected claim refused, and every claim stays visible', async () => {
    const client = await connect(executorOf(() => expect.unreachable()));
    const parts = [
      citationRequestPart({ on_rejected: 'reject' }),
      dataPart(envelope({ confidence: 2 })),
      dataPart(portEnvelope()),
    ];
    const task = await client.sendMessage(requestOf(parts));
    expect(task.status.state).toBe(TaskState.TASK_STATE_REJECTED);
    expect(outcomes(task)).toEqual([['rejected', 'invalid_envelope'], ['quoted']]);
  });

  test('a request in an unknown version is refused, with the reason', async () => {
    const task = await ask(() => expect.unreachable(), [{ citation_contract_version: '2.0' }]);
    expect(task.status.state).toBe(TaskState.TASK_STATE_REJECTED);
    expect(parcelOf(task).text).toMatch(/citation_contract_version is "2.0"/);
  });

  test('a hand-off to an agent with no sources makes an unbroken signed chain', async () => {
    const client = await connect(
      executorOf((envelopes) => [[prose(envelopes)]]),
      { sources: [] },
    );
    const hop = await (await createVerifier(settings)).hop({ agent: 'researcher' });
    hop.add(envelope());
    expect(outcomes(await handOff(hop, client, { text: 'Write.' }))).toEqual([['quoted']]);
    const { custody } = await hop.check();
    expect(custody.hops.map(({ agent, faults }) => [agent, faults])).toEqual([
      ['researcher', []],
      ['writer', []],
    ]);
  });
});
