import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createCapture } from '../../src/custody/digest.js';
import { createSourceResolver, listSourceFiles, saveCapture } from '../../src/sources/index.js';
import { serve } from '../net/servers.js';
import { folderWith } from './documents.js';

/** Looks up a URL, and gives its text or why there is none. */
async function lookUpWith(options) {
  const resolver = await createSourceResolver({ resolveHost: async () => ['127.0.0.1'], ...options });
  onTestFinished(() => resolver.close());
  return async (url, call?) => {
    const lookup = await resolver.resolve({ url }, call);
    return lookup.status === 'found'
      ? lookup.captures.map(({ text }) => text).join('+')
      : `${lookup.status}: ${lookup.reason ?? ''}`;
  };
}

const page = (canonical, text) => `<link rel="canonical" href="${canonical}"><p>${text}</p>`;
const jsonLines = (...entries) => entries.map((entry) => JSON.stringify(entry)).join('\r\n');

describe('a list of sources', () => {
  it('gives text and files, by URL or by title, and a bad file stops no other', async () => {
    const folder = folderWith({
      'pages/b.html': '<p>B</p>',
      'list.jsonl': `\uFEFF${jsonLines(
        { url: 'https://mill.example/a', text: 'A1', title: 'Report A' },
        { url: 'https://mill.example/a', text: 'A2', complete: false },
        { url: 'https://mill.example/b', file: 'pages\\b.html' },
        { url: 'https://mill.example/c', file: 'gone.pdf' },
      )}\r\n\r\n`,
    });
    const lookUp = await lookUpWith({ sources: join(folder, 'list.jsonl'), onlySources: true });
    const urls = [
      'https://mill.example/a#top',
      'Report A',
      'https://mill.example/b',
      'https://mill.example/c',
      'https://mill.example/d',
    ];
    expect(await Promise.all(urls.map((url) => lookUp(url)))).toEqual([
      'A1+A2',
      'A1',
      'B',
      expect.stringMatching(/^unavailable.*no such file/),
      'never_retrieved: ',
    ]);
  });

  it.each([
    ['{"url":"u","text":"t"}\n{"url":', 'list.jsonl:2: each line must be one JSON object'],
    ['{"url":"u","text":"t"}\n{"url":"u"}', 'list.jsonl:2: give either "text" or "file"'],
    ['{"url":"u","text":"t","complete":"no"}', '"complete" must be true or false'],
    ['{"url":"u","text":"t","publication_date":"01/02/2024"}', '"publication_date" must be a date'],
  ])('is refused with the place of its fault: %s', async (list, message) => {
    const sources = join(folderWith({ 'list.jsonl': list }), 'list.jsonl');
    await expect(createSourceResolver({ sources })).rejects.toThrow(message);
  });

  it('cannot make a source public', async () => {
    const resolver = await createSourceResolver({ sources: [{ url: 'a:b', text: 't', public: true }] });
    expect((await resolver.resolve({ url: 'a:b' })).captures[0]).not.toHaveProperty('public');
  });
});

describe('a folder', () => {
  it('is matched by path or by canonical URL, never by name alone', async () => {
    const folder = folderWith({
      'notes/q 3.md': 'Notes',
      'mill.example/reports/q2.html': '<p>Mirror</p>',
      'saved.html': page('https://www.mill.example/q3/', 'Canonical'),
      'q4.html': '<p>Namesake</p>',
      'one.html': page('https://mill.example/twice', 'One'),
      'two.html': page('https://mill.example/twice', 'Two'),
    });
    const lookUp = await lookUpWith({ sources: [folder], offline: true });
    for (const path of [
      'notes/q 3.md',
      './notes/q%203.md#top',
      'notes\\q 3.md',
      pathToFileURL(join(folder, 'notes/q 3.md')).href,
    ]) {
      expect(await lookUp(path)).toBe('Notes');
    }
    expect(await lookUp('https://mill.example/reports/q2')).toBe('Mirror');
    expect(await lookUp('https://mill.example/q3?utm_source=openai')).toBe('Canonical');
    expect(await lookUp('https://port.example/reports/q2')).toMatch(/^unavailable/);
    for (const cited of ['https://mill.example/q4.html', 'q 3.md'])
      expect(await lookUp(cited)).toContain('a name alone is no match');
    expect(await lookUp('https://mill.example/twice')).toMatch(/ambiguous.*one\.html.*two\.html/);
    writeFileSync(join(folder, 'notes/q 3.md'), 'Edited since');
    expect(await lookUp('notes/q 3.md')).toBe('Edited since');
  });

  it('is never left, and its hidden files are never read', async () => {
    const root = folderWith({
      'secret.txt': 'S',
      'docs-old/a.txt': 'S',
      'docs/a.txt': 'A',
      'docs/.env': 'S',
      'docs/tls.pem': 'S',
      'docs/state/keys/signing.json': '{}',
      'docs/node_modules/a.md': 'S',
    });
    const docs = join(root, 'docs');
    symlinkSync(join(root, 'secret.txt'), join(docs, 'link.txt'));
    symlinkSync(root, join(docs, 'up'));
    expect(await listSourceFiles(docs)).toEqual([join(docs, 'a.txt')]);
    const secret = join(root, 'secret.txt');
    const cited = [
      '../secret.txt',
      '..\\secret.txt',
      '%2e%2e/secret.txt',
      'link.txt',
      'up/secret.txt',
      'tls.pem',
      'state/keys/signing.json',
      '.env',
      '../docs-old/a.txt',
    ];
    for (const sources of [[docs], [join(docs, 'a.txt')], []]) {
      const lookUp = await lookUpWith({ sources, offline: true });
      for (const url of [...cited, secret, pathToFileURL(secret).href, 'https://mill.example/..%2f..%2fsecret.txt']) {
        expect(await lookUp(url)).toMatch(/^unavailable/);
      }
    }
  });
});

describe('the web', () => {
  const site = () =>
    serve(({ url }, response) => {
      const location = { '/old': '/q3', '/private': '/login?next=1', '/lost': '/' }[url];
      if (location) response.writeHead(301, { location }).end();
      else
        response
          .writeHead(url === '/gone' ? 404 : 200, { 'content-type': 'text/html' })
          .end(page('https://other.example/', 'Ore rose 14%.'));
    });

  it("keeps the cited URL, and does not take a page's word for its address", async () => {
    const { origin } = await site();
    const resolver = await createSourceResolver({ allowOrigins: [origin] });
    onTestFinished(() => resolver.close());
    const { live, captures } = await resolver.resolve({ url: `${origin}/old` });
    expect([live, captures[0].url, captures[0].aliases, captures[0].public]).toEqual([
      true,
      `${origin}/old`,
      [`${origin}/q3`],
      undefined,
    ]);
  });

  it('says why a page cannot be had', async () => {
    const { origin } = await site();
    const lookUp = await lookUpWith({ allowOrigins: [origin] });
    const reasons = await Promise.all(['/gone', '/private', '/lost'].map((path) => lookUp(origin + path)));
    expect(reasons).toEqual(['HTTP 404', 'login', 'home page'].map((words) => expect.stringContaining(words)));
  });

  it('is not asked unless it may be', async () => {
    const { origin, requests } = await site();
    for (const options of [
      {},
      { allowOrigins: [origin], offline: true },
      { allowOrigins: [origin], onlySources: true },
    ]) {
      expect(await (await lookUpWith(options))(origin)).toMatch(/^(?:unavailable|never_retrieved)/);
    }
    expect(await (await lookUpWith({ allowOrigins: [origin] }))(origin, { noFetch: true })).toMatch(/^unavailable/);
    expect(requests).toHaveLength(0);
  });

  it('is saved for a run offline, and a page that changes replaces nothing', async () => {
    const { origin } = await serve((_, response, count) => response.end(`Ore rose ${count}%.`));
    const saveTo = join(folderWith(), 'saved');
    const fetchPage = await lookUpWith({ allowOrigins: [origin], saveTo });
    const offline = async () => (await lookUpWith({ sources: saveTo, offline: true }))(`${origin}/q3`);
    expect([await fetchPage(`${origin}/q3`), await offline()]).toEqual(['Ore rose 1%.', 'Ore rose 1%.']);
    await fetchPage(`${origin}/q3`);
    expect((await offline()).split('+').sort()).toEqual(['Ore rose 1%.', 'Ore rose 2%.']);
    for (const path of readdirSync(saveTo).map((name) => join(saveTo, name))) {
      writeFileSync(path, readFileSync(path, 'utf8').replace('rose', 'fell'));
    }
    expect(await offline()).toMatch(/^unavailable/);
  });

  it.each(['file:///srv/q3.md', 'mcp://wiki/fetch/d1'])('finds a capture saved under %s', async (url) => {
    const sources = folderWith();
    await saveCapture(sources, createCapture({ url, text: 'Ore rose 14%.' }));
    expect(await (await lookUpWith({ sources, offline: true }))(url)).toBe('Ore rose 14%.');
  });

  it('opens a source saved in version 1', async () => {
    const lookUp = await lookUpWith({ sources: join(import.meta.dirname, 'fixtures/saved-v1'), offline: true });
    expect(await lookUp('https://mill.example/q3')).toBe('Ore rose 14%.');
  });
});
