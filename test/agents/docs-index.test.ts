import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import Database from 'better-sqlite3';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { DocsIndex } from '../../src/agents/docs/docs-index.js';
import { forgetDocuments } from '../../src/agents/docs/forget.js';
import { EXAMPLES, folderWith } from './folders.js';

function open(folder, indexFolder = folderWith()) {
  const index = new DocsIndex({ folder, indexFolder });
  onTestFinished(() => index.close());
  return index;
}

const found = async (index, query) => (await index.search(query, 10)).hits.map(({ id, text }) => `${id}: ${text}`);

describe('the index', () => {
  test('is reused, and follows edits, renames and deletions', async () => {
    const folder = folderWith({ 'a.txt': 'Ore rose 14%.', 'sub/b.md': 'Tin fell.' });
    const indexFolder = folderWith();
    expect(await open(folder, indexFolder).refresh()).toEqual({ documents: 2, read: 2, unreadable: [] });
    const index = open(folder, indexFolder);
    expect((await index.refresh()).read).toBe(0);

    // Neither the size nor the modification time gives this edit away.
    const { atime, mtime } = statSync(join(folder, 'a.txt'));
    writeFileSync(join(folder, 'a.txt'), 'Ore rose 41%.');
    utimesSync(join(folder, 'a.txt'), atime, mtime);
    expect((await index.fetch('a.txt')).text).toBe('Ore rose 41%.');
    renameSync(join(folder, 'a.txt'), join(folder, 'c.txt'));
    expect(await found(index, 'ore')).toEqual(['c.txt: Ore rose 41%.']);
    rmSync(join(folder, 'sub'), { recursive: true });
    expect(await index.fetch('sub/b.md')).toBeUndefined();
    expect(await found(index, 'tin')).toEqual([]);
  });

  test('reports a file that it cannot read, on every search, and finds the rest', async () => {
    const folder = folderWith({
      'a.txt': 'Ore rose.',
      'broken.txt': new Uint8Array([0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, 0, 0, 0, 0, 0, 0xff, 0xfe, 3]),
    });
    const index = open(folder);
    for (const read of [2, 0]) {
      const unreadable = [{ source: join(folder, 'broken.txt'), reason: expect.stringContaining('broken.txt') }];
      expect(await index.search('ore', 5)).toMatchObject({ hits: [{ id: 'a.txt' }], documents: 1, read, unreadable });
    }
  });

  test('is built again if its file is damaged', async () => {
    const [folder, indexFolder] = [folderWith({ 'a.txt': 'Ore rose.' }), folderWith()];
    const first = open(folder, indexFolder);
    await first.refresh();
    await first.close();
    for (const name of readdirSync(indexFolder)) writeFileSync(join(indexFolder, name), 'x'.repeat(9000));
    expect(await found(open(folder, indexFolder), 'ore')).toEqual(['a.txt: Ore rose.']);
  });

  test('forgets a document without a trace, in its earlier versions too', async () => {
    const [folder, indexFolder] = [folderWith({ 'a.txt': 'Ore rose.', 'b.txt': 'Zyzzyx sank.' }), folderWith()];
    const index = open(folder, indexFolder);
    await index.refresh();
    writeFileSync(join(folder, 'b.txt'), 'Zyzzyx sank twice.');
    await index.refresh();
    const bytes = () =>
      readdirSync(indexFolder)
        .map((name) => readFileSync(join(indexFolder, name), 'latin1'))
        .join();
    expect(bytes()).toMatch(/zyzzyx/i);
    expect(await forgetDocuments(indexFolder, (url) => url.endsWith('/b.txt'))).toBe(1);
    expect(bytes()).not.toMatch(/yzzyx/i);
    expect((await index.fetch('a.txt')).text).toBe('Ore rose.');
  });

  test('waits for another process that is creating its file', async () => {
    const [folder, indexFolder] = [folderWith({ 'a.txt': 'Ore rose.' }), folderWith()];
    const first = open(folder, indexFolder);
    await first.refresh();
    await first.close();
    const other = new Database(join(indexFolder, readdirSync(indexFolder)[0]));
    other.exec('pragma journal_mode = delete; begin immediate');
    const finding = found(open(folder, indexFolder), 'ore');
    await setImmediate();
    other.close();
    expect(await finding).toEqual(['a.txt: Ore rose.']);
  });

  test('can be built by several processes at once', async () => {
    const files = Array.from({ length: 250 }, (_, at) => [`${at}.txt`, `Shaft s${at} yields ore.`]);
    const options = { folder: folderWith(Object.fromEntries(files)), indexFolder: folderWith() };
    const module = new URL('../../dist/agents/docs/docs-index.js', import.meta.url).href;
    const script = `import { DocsIndex } from '${module}';
      console.log((await new DocsIndex(${JSON.stringify(options)}).search('s7', 9)).hits.map((hit) => hit.id).join());`;
    const run = () => promisify(execFile)(process.execPath, ['--input-type=module', '-e', script]);
    for (const { stdout } of await Promise.all([run(), run(), run()])) expect(stdout).toBe('7.txt\n');
    expect(await open(options.folder, options.indexFolder).refresh()).toMatchObject({ documents: 250, read: 0 });
  });

  test('serves a long document in parts that say they are not whole', async () => {
    const filler = 'Nothing of note happened on this day.\n\n'.repeat(25_000);
    const index = open(folderWith({ 'log.md': `${filler}# Finds\n\nA meteorite fell.\n` }));
    const [hit] = (await index.search('meteorite', 1)).hits;
    const part = await index.fetch(hit.id);
    expect(part.complete).toBe(false);
    expect(part.text.length).toBeLessThan(500_000);
    expect(part.text).toContain(hit.text);
    expect(part.regions.map(({ start, end }) => part.text.slice(start, end))).toEqual(['Finds']);
  });

  test('copies of one passage crowd out no other', async () => {
    const copies = Array.from({ length: 12 }, (_, at) => [`copy${at}.txt`, 'Ore, ore, ore.']);
    const index = open(folderWith({ ...Object.fromEntries(copies), 'other.txt': 'Some ore came up with the spoil.' }));
    expect(await found(index, 'ore')).toHaveLength(2);
  });

  test.each([
    ['Die Fähre fährt täglich.', 'fahre'],
    ['渡轮每天早上六点出发。', '渡轮几点出发'],
    ['Паромы отправляются утром.', 'паромов'],
    ['The ferries sail daily.', 'ferry'],
  ])('finds "%s" by "%s"', async (text, query) => {
    expect(await found(open(folderWith({ 'a.txt': text, 'b.txt': 'Other.' })), query)).toEqual([`a.txt: ${text}`]);
  });

  test('takes any query as words, never as search syntax', async () => {
    const index = open(folderWith({ 'a.txt': 'Ore rose.' }));
    const noise = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('"', 'NOT', 'body:', '*', '(', 'NEAR/2'));
    const property = fc.property(noise, async (text) => (await found(index, `${text} ore ${text}`)).length === 1);
    await fc.assert(property, { numRuns: 60 });
  });
});

test('`citewire mcp docs` serves search and fetch, and opens no path that it is given', async () => {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  const args = [join(import.meta.dirname, '../../dist/cli/main.js'), 'mcp', 'docs', EXAMPLES];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: folderWith() }));
  onTestFinished(() => client.close());

  const search = await client.callTool({ name: 'search', arguments: { query: 'How fast do the batteries recharge?' } });
  expect(JSON.parse(search.content[0].text)).toEqual(search.structuredContent);
  const [best] = search.structuredContent.results;
  expect(best).toMatchObject({ id: 'fleet.md', title: 'The fleet', text: expect.stringContaining('18 minutes') });
  expect((await client.callTool({ name: 'fetch', arguments: { id: best.id } })).structuredContent).toMatchObject({
    url: best.url,
    text: expect.stringContaining(best.text),
    metadata: { publisher: 'Tern Sound Ferry Cooperative', publication_date: '2026-04-02', complete: true },
  });
  expect((await client.callTool({ name: 'fetch', arguments: { id: '../../package.json' } })).isError).toBe(true);
});
