import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { SendMessageRequest, TaskState } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { envelopesOf, parcelOf, reportOf } from '../../src/a2a/parts.js';
import { builtInAgents } from '../../src/agents/index.js';
import { cite } from '../../src/api/index.js';
import { capturePartOf } from '../../src/custody/capture-part.js';
import { createCapture } from '../../src/custody/digest.js';
import { startHost } from '../../src/host/index.js';
import { folderWith, sharedModels } from './folders.js';

process.env.CITEWIRE_HOME = folderWith();
const models = sharedModels();
const FACT = 'Ore output rose 14% in the third quarter.';
const root = folderWith({
  'docs/q3.txt': FACT,
  'docs/pit.txt': 'The pit is 40 metres deep.',
  'private.txt': 'The safe is behind the clock.',
});
const urlOf = (name) => pathToFileURL(join(root, name)).href;

let team;
let host;
beforeAll(async () => {
  team = await builtInAgents({ docs: join(root, 'docs'), offline: true, models });
  host = await startHost({ agents: team.agents, db: join(folderWith(), 'tasks.db'), port: 0 });
  team.connect(host);
});
afterAll(() => host.close().then(team.close));

async function send(agent, text, ...data) {
  const client = await new ClientFactory().createFromUrl(host.agentUrl(agent));
  const parts = [{ text }, ...data.map((value) => ({ data: value, mediaType: 'application/json' }))];
  return client.sendMessage(
    SendMessageRequest.fromJSON({ message: { messageId: randomUUID(), role: 'ROLE_USER', parts } }),
  );
}

function claiming(url, text) {
  const capture = createCapture({ url, text });
  return { capture, envelope: cite({ claim: text, passages: [{ capture, quote: text }], confidence: 0.9 }) };
}

const verdictsOf = (task) => reportOf(task).claims.map(({ verdict }) => verdict);

test('the writer keeps every claim, and marks the one that fails', async () => {
  const envelopes = [FACT, FACT.replace('14', '41')].map((text) => claiming(urlOf('docs/q3.txt'), text).envelope);
  const task = await send('writer', 'Write this up.', ...envelopes);
  expect(task.status.state).toBe(TaskState.TASK_STATE_COMPLETED);
  expect(envelopesOf(task)).toEqual(envelopes);
  expect(verdictsOf(task)).toEqual(['verified', 'rejected']);
  expect(parcelOf(task).text).toMatch(/41% in the third quarter\.\[1\] \[rejected: quote altered/);
});

test.each(['writer', 'verifier', 'research'])(
  'the %s agent takes no capture on the word of a message',
  async (agent) => {
    const { capture, envelope } = claiming('https://mill.example/q4', 'The director resigned in May.');
    expect(verdictsOf(await send(agent, 'Write this up.', envelope, capturePartOf(capture)))).toEqual(['unverified']);
  },
);

test.each(['writer', 'verifier'])("the %s agent reads no file outside the operator's folders", async (agent) => {
  for (const url of [urlOf('private.txt'), `${urlOf('docs')}/../private.txt`]) {
    const task = await send(agent, 'Check this.', claiming(url, 'The safe is behind the door.').envelope);
    expect(reportOf(task).claims[0].findings).toContainEqual(expect.objectContaining({ code: 'source_unavailable' }));
    expect(JSON.stringify(task)).not.toContain('clock');
  }
});

test("an earlier task's capture does not speak for a file that has since been edited", async () => {
  expect(verdictsOf(await send('research', 'How deep is the pit?'))).toEqual(['verified']);
  writeFileSync(join(root, 'docs/pit.txt'), 'The pit is 125 metres deep.');
  const { envelope } = claiming(urlOf('docs/pit.txt'), 'The pit is 125 metres deep.');
  expect(verdictsOf(await send('writer', 'Write this up.', envelope))).toEqual(['verified']);
});

test('the verifier checks cited Markdown and claim lists', async () => {
  const url = urlOf('docs/q3.txt');
  expect(verdictsOf(await send('verifier', `${FACT} [1]\n\nThe director resigned.\n\n[1]: ${url}`))).toEqual([
    'verified',
    'unverified',
  ]);
  expect(verdictsOf(await send('verifier', 'Check this.', { claim: FACT, url, quote: FACT }))).toEqual(['verified']);
});

test('a citation request tightens the policy', async () => {
  const request = { citation_contract_version: '1.0', min_confidence: 1 };
  const { envelope } = claiming(urlOf('docs/q3.txt'), FACT);
  for (const task of [
    await send('research', 'How much did ore output rise?', request),
    await send('verifier', 'Check.', envelope, request),
  ]) {
    expect(reportOf(task).claims[0].findings).toContainEqual(expect.objectContaining({ code: 'low_confidence' }));
  }
});

test.each(['writer', 'verifier'])('the %s agent refuses a message with nothing to check', async (agent) => {
  expect((await send(agent, 'Hello!')).status.state).toBe(TaskState.TASK_STATE_REJECTED);
});
