import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { SendMessageRequest } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { expect, onTestFinished, test } from 'vitest';
import { reportOf } from '../../src/api/a2a.js';
import { cite } from '../../src/api/index.js';
import { readSourceFile } from '../../src/sources/index.js';
import { world } from '../host/harness/index.js';
import { freePort } from '../postgres/server.js';

const command = (name, ...args) => [process.execPath, [`examples/${name}.ts`, ...args]];
const run = async (name, args = [], env = {}) =>
  (await promisify(execFile)(...command(name, ...args), { env: { ...process.env, ...env } })).stdout;

test('verify-answer', async () => {
  expect((await run('verify-answer')).match(/^\w+/gm)).toEqual([
    'verified',
    expect.stringMatching(/unverified|rejected/),
    'rejected',
    'unverified',
  ]);
});

test('capture-from-mcp', async () => {
  // A scripted model: it reads the file, and then cites the passage that it was shown, for one true claim and one false.
  const model = createServer(async (request, response) => {
    const shown = (await json(request)).messages.find(({ role }) => role === 'tool')?.content;
    const passages = [/\[(p\d+)\][^[]*recharge/.exec(shown)?.[1]];
    const call = { name: 'read', arguments: JSON.stringify({ path: resolve('examples/docs/fleet.md') }) };
    const elements = [18, 80].map((minutes) => ({ claim: `Kittiwake recharges in ${minutes} minutes.`, passages }));
    const message = shown
      ? { content: JSON.stringify({ elements }) }
      : { tool_calls: [{ id: '1', type: 'function', function: call }] };
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({
        choices: [{ message: { role: 'assistant', ...message }, finish_reason: shown ? 'stop' : 'tool_calls' }],
      }),
    );
  }).listen(0, '127.0.0.1');
  await once(model, 'listening');
  onTestFinished(() => void model.close());
  const printed = await run('capture-from-mcp', [], { MODEL_URL: `http://127.0.0.1:${model.address().port}/v1` });
  expect(printed).toMatch(
    /^verified Kittiwake recharges in 18 minutes\.\n(unverified|rejected) Kittiwake recharges in 80/,
  );
});

test('stock-agent', async () => {
  const agent = spawn(...command('stock-agent'), { env: { ...process.env, PORT: String(await freePort()) } });
  onTestFinished(() => void agent.kill());
  const client = await new ClientFactory().createFromUrl(String(await once(agent.stdout, 'data')).trim());
  const quote = 'Dunlin is a launch for foot passengers.';
  const data = cite({
    claim: quote,
    passages: [{ capture: await readSourceFile('examples/docs/fleet.md'), quote }],
    confidence: 0.9,
  });
  const reply = await client.sendMessage(
    SendMessageRequest.fromJSON({ message: { messageId: 'm', role: 'ROLE_USER', parts: [{ data }] } }),
  );
  expect(reportOf(reply).summary).toMatchObject({ claims: 1, verified: 1 });
});

test('langgraph-researcher', async () => {
  const { url } = await (await world()).serve(['--offline'], [], []);
  expect(await run('langgraph-researcher', [`${url}/agents/writer/`])).toMatch(
    /^Puffin takes the freight, the post and the school run\. ?\[1\]\n\nSources/,
  );
});

test('three-agents', async () => {
  expect(await run('three-agents')).toBe(
    'Kittiwake is the first electric ferry on the sound. [rejected: source type inflated on the way] Dunlin is a launch for foot passengers.\n' +
      'editor promoted a source from secondary to primary.\n',
  );
});
