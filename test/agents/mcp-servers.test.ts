import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { McpServer } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { ask } from '../../src/agents/index.js';
import { LISTINGS } from '../mcp/listings.js';
import { serve } from '../net/servers.js';
import { EXAMPLES, folderWith, sharedModels } from './folders.js';

process.env.CITEWIRE_HOME = folderWith();
const models = sharedModels();
const QUESTION = 'How long does the crossing take?';
const FACT = 'The crossing from Saltmere to Great Tern takes 35 minutes.';
const answered = { report: { claims: [{ claim: FACT, verdict: 'verified' }] } };
const quoted = (...words) => words.map((word) => `"${word}"`).join(' ');
const reply = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

async function clientOf(register) {
  const server = new McpServer({ name: 'harbour', version: '1' });
  register(server);
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'test', version: '1' });
  await Promise.all([server.connect(theirs), client.connect(ours)]);
  onTestFinished(() => client.close());
  return client;
}

test('a server with search and fetch, started from its command line', async () => {
  const mcp = quoted(process.execPath, join(import.meta.dirname, '../../dist/cli/main.js'), 'mcp', 'docs', EXAMPLES);
  expect(await ask(QUESTION, { mcp, models })).toMatchObject(answered);
});

test('the reference filesystem server, which cannot search text', async () => {
  const server = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js');
  expect(await ask(QUESTION, { mcp: quoted(process.execPath, server, EXAMPLES), models })).toMatchObject(answered);
});

test('a web search, whose snippets are cited by their URLs; no tool that acts is called', async () => {
  const called = [];
  const mcp = await clientOf((server) => {
    for (const name of ['query', 'find_delete', 'harbour_web_search']) {
      server.registerTool(name, { inputSchema: z.object({ query: z.string() }) }, () => {
        called.push(name);
        return reply({ results: [{ url: 'https://ferry.example/times', title: 'Times', snippet: FACT }] });
      });
    }
  });
  const result = await ask(QUESTION, { mcp, models });
  expect(result).toMatchObject(answered);
  expect(result.envelopes[0].sources).toMatchObject([
    { url: 'https://ferry.example/times', publisher: 'ferry.example' },
  ]);
  expect(called).toEqual(['harbour_web_search']);
});

test.each([
  [FACT, {}, 'verified', ['/times']],
  ['The ferry is out of service.', {}, 'unverified', ['/times']],
  [FACT, { offline: true }, 'unverified', []],
])('a listed hit is checked against its page, which says "%s" (%j)', async (page, options, verdict, fetched) => {
  const { origin, requests } = await serve((_, response) => response.end(page));
  const text = LISTINGS.web_search_exa([
    { url: `${origin}/bakery`, title: 'Bakery', text: 'Rye loaves are baked on Fridays.' },
    { url: `${origin}/times`, title: 'Times', text: FACT },
  ]);
  const mcp = await clientOf((server) =>
    server.registerTool('web_search_exa', { inputSchema: z.object({ query: z.string() }) }, () => ({
      content: [{ type: 'text', text }],
    })),
  );
  const { report } = await ask(QUESTION, { mcp, models, allowOrigins: [origin], ...options });
  expect(report.claims).toMatchObject([{ claim: FACT, verdict }]);
  expect([...new Set(requests.map(({ url }) => url))]).toEqual(fetched);
});

test('a follow-up sends another server nothing that the documents said', async () => {
  const queries = [];
  const mcp = await clientOf((server) => {
    server.registerTool('fetch', { inputSchema: z.object({ id: z.string() }) }, () => reply({}));
    server.registerTool('search', { inputSchema: z.object({ query: z.string() }) }, ({ query }) => {
      queries.push(query);
      return reply({ results: [] });
    });
  });
  const { taskId } = await ask(QUESTION, { docs: EXAMPLES, mcp, models });
  await ask('How much is a ticket?', { docs: EXAMPLES, mcp, models, referenceTaskIds: [taskId] });
  expect(queries).toEqual([QUESTION, 'How much is a ticket?']);
});

test('a server with only resources', async () => {
  const mcp = await clientOf((server) =>
    server.registerResource('times', 'notes://times', {}, ({ href }) => ({ contents: [{ uri: href, text: FACT }] })),
  );
  expect(await ask(QUESTION, { mcp, models })).toMatchObject(answered);
});

test('a server that fails is reported, and is an error only if nothing else could be searched', async () => {
  const mcp = quoted(process.execPath, '-e', "console.error('No key is set.')", '--', '--key=s3cret');
  const result = await ask(QUESTION, { docs: EXAMPLES, mcp, models });
  expect(result).toMatchObject({ ...answered, unreadable: [{ reason: expect.stringContaining('No key is set.') }] });
  expect(JSON.stringify(result.unreadable)).not.toContain('s3cret');
  await expect(ask(QUESTION, { mcp: await clientOf(() => {}), models })).rejects.toThrow(/no search tool/);
});
