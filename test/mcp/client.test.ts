import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { expect, it, onTestFinished } from 'vitest';
import { pdfOf } from '../../bench/large/pdf-of.js';
import { verify } from '../../src/api/index.js';
import { withCapture } from '../../src/mcp/index.js';
import { serve } from '../net/servers.js';
import { folderWith } from '../sources/documents.js';

async function connect(transport, mode, options?) {
  const client = withCapture(new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } }), options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

it('captures from the filesystem server over stdio', async () => {
  const root = folderWith({
    'a.md': '# Q3\r\nOre rose 14%.\r\n',
    'b.html': '<p>Costs <b>fell</b>.</p>',
    'c.pdf': pdfOf([[[72, 600, 'The mill reopened.']]]),
  });
  const server = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js');
  const client = await connect(
    new StdioClientTransport({ command: process.execPath, args: [server, root], stderr: 'ignore' }),
    'auto',
    { root },
  );
  const call = async (name, args) =>
    client.captures
      .of(await client.callTool({ name, arguments: args }))
      .map(({ url, text, complete }) => [url, text, complete]);
  const url = (name) => pathToFileURL(join(root, name)).href;

  expect(await call('read_text_file', { path: 'a.md', head: 1 })).toEqual([
    [url('a.md'), expect.stringContaining('# Q3'), false],
  ]);
  expect(await call('read_multiple_files', { paths: ['a.md', 'gone.md', 'b.html'] })).toEqual([
    [url('a.md'), '# Q3\r\nOre rose 14%.\r\n', true],
    [url('b.html'), 'Costs fell.', true],
  ]);
  expect(await call('read_text_file', { path: join(root, 'c.pdf') })).toEqual([]);
  expect(await call('read_media_file', { path: join(root, 'c.pdf') })).toEqual([
    [url('c.pdf'), 'The mill reopened.', true],
  ]);
  expect(await call('list_directory', { path: root })).toEqual([]);

  const claims = ['a.md', 'gone.md', 'unread.md'].map((name) => ({
    claim: 'Ore rose 14%.',
    quote: 'Ore rose 14%.',
    url: url(name),
  }));
  const report = await verify(claims, { sources: client.captures, onlySources: true, judge: 'none' });
  expect(report.claims.map(({ verdict, findings }) => findings[0]?.code ?? verdict)).toEqual([
    'quoted',
    'source_unavailable',
    'never_retrieved',
  ]);
});

it.each([
  ['auto', '2026-07-28'],
  ['legacy', '2025-11-25'],
])('captures resources, links and structured content over HTTP in mode %s', async (mode, revision) => {
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: 'wiki', version: '1' });
    server.registerResource('q3', 'wiki://q3', {}, ({ href }) => ({
      contents: [{ uri: href, mimeType: 'text/html', text: '<p>Linked.</p>' }],
    }));
    server.registerTool('find', {}, () => ({
      content: [
        { type: 'resource_link', uri: 'wiki://q3', name: 'q3' },
        { type: 'resource', resource: { uri: 'wiki://q2', text: 'Embedded.' } },
      ],
    }));
    server.registerTool('hits', {}, () => ({
      content: [],
      structuredContent: [{ url: 'wiki://q1', snippet: 'Structured.' }],
    }));
    return server;
  });
  const { origin } = await serve(async (request, response) => {
    const { method, headers, url } = request;
    const answer = await handler.fetch(
      new Request(origin + url, { method, headers, body: method === 'POST' ? await buffer(request) : undefined }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  for (const readLinks of [0, 1]) {
    const client = await connect(new StreamableHTTPClientTransport(new URL(origin)), mode, { readLinks });
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    const results = await Promise.all(['find', 'hits'].map((name) => client.callTool({ name })));
    expect(results.map((result) => client.captures.of(result).map(({ text }) => text))).toEqual([
      ['Embedded.', 'Linked.'].slice(0, 1 + readLinks),
      ['Structured.'],
    ]);
    expect((await client.captures.resolve({ url: 'wiki://q3' })).captures).toMatchObject([
      { text: 'Linked.', call: { server: 'wiki' } },
    ]);
  }
});
