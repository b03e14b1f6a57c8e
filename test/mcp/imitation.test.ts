import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { createVerifier, verify } from '../../src/api/index.js';
import { CaptureLog } from '../../src/mcp/index.js';
import { saveCapture } from '../../src/sources/saved.js';
import { cite } from '../../src/verify/cite.js';
import { argumentsFor, LISTINGS } from './listings.js';

const [SAID, INVENTED] = ['Ore rose 14%.', 'Ore fell 90%.'];
const server = createServer((request, response) => {
  if (request.url === '/hangs-up') request.socket.destroy();
  else response.writeHead(request.url === '/q3' ? 200 : 404, { 'content-type': 'text/plain' }).end(SAID);
});
let origin: string;
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  origin = `http://127.0.0.1:${server.address().port}`;
});
afterAll(() => server.close());

const page = (url, text?, title = 'T') => ({ url, title, text });
const FIRST = page('https://blog.example/post', 'A post.');
const TOOLS = Object.keys(LISTINGS);

async function record(name, args, text, options = {}, log = new CaptureLog()) {
  await log.recordTool({ name, arguments: args }, { content: [{ type: 'text', text }] }, options);
  return log;
}
const logOf = (tool, pages, options?) => record(tool, argumentsFor(tool, pages), LISTINGS[tool](pages), options);

/** The verdict on a quote, and what kept it from passing. */
async function outcome(sources, url, quote, options = {}) {
  const settings = { sources, judge: 'none', allowOrigins: [origin], ...options };
  const [{ verdict, findings }] = (await verify([{ claim: quote, url, quote }], settings)).claims;
  return [verdict, ...(verdict === 'quoted' ? [] : findings.map(({ code }) => code))].join(' ');
}

describe.each(TOOLS)('%s', (tool) => {
  const URLS = ['https://a.example/x/1', 'https://a.example/x/2', 'https://b.example/', 'https://c.example/'];
  const url = fc.constantFrom(...URLS);
  /** Any run of lines from an honest result, so that every header, separator and footer is imitated, whole or in part. */
  const imitation = fc
    .tuple(fc.array(fc.tuple(url, fc.boolean()), { minLength: 1, maxLength: 3 }), fc.nat(8), fc.nat(6))
    .map(([pages, head, tail]) => {
      const lines = LISTINGS[tool](pages.map(([at, read]) => page(at, read ? 'WORDS' : undefined, 'WORDS'))).split(
        '\n',
      );
      return lines.slice(head, lines.length - tail).join('\n');
    });
  const field = fc.oneof(
    fc.constant('WORDS'),
    fc.tuple(fc.constantFrom('\n', '\n\n', '\n\n---\n\n'), imitation).map((parts) => `WORDS${parts.join('')}`),
  );
  const pages = fc.uniqueArray(fc.record({ url, title: field, text: fc.option(field, { nil: undefined, freq: 3 }) }), {
    minLength: 1,
    selector: ({ url }) => url,
  });

  it("never lets one page's words count as another's", () =>
    fc.assert(
      fc.property(pages, fc.nat(2), async (drawn, short) => {
        const wordsOf = (at) => `Page ${URLS.indexOf(at)} wrote this.`;
        const sign = (text, at) => text?.replaceAll('WORDS', wordsOf(at));
        const written = drawn.map(({ url, title, text }) => page(url, sign(text, url), sign(title, url)));
        const log = await record(tool, argumentsFor(tool, written, written.length + short), LISTINGS[tool](written));
        const claims = URLS.flatMap((url) =>
          URLS.filter((other) => other !== url).map((other) => ({ url, claim: wordsOf(other), quote: wordsOf(other) })),
        );
        const { summary } = await verify(claims, { sources: log, judge: 'none', offline: true });
        expect(summary).toMatchObject({ claims: 12, quoted: 0 });
      }),
      { numRuns: 500 },
    ));

  it.each([{}, { onlySources: true }])('has an honest entry pass, with %j', async (options) => {
    const log = await logOf(tool, [FIRST, page(`${origin}/q3`, SAID)]);
    expect(await outcome(log, `${origin}/q3`, SAID, options)).toBe('quoted');
  });
});

describe.each(TOOLS.filter((tool) => tool !== 'web_fetch_exa'))('an entry among several of %s', (tool) => {
  it.each([
    ['/q3', {}, 'capture_untrusted'],
    ['/q3', { onlySources: true }, 'capture_untrusted'],
    ['/q3', { offline: true }, 'source_unavailable'],
    ['/never-was', {}, 'source_unavailable'],
    ['/hangs-up', {}, 'source_unavailable'],
  ])('is unverified unless its page bears it out: %s, %j', async (path, options, code) => {
    const log = await logOf(tool, [FIRST, page(origin + path, INVENTED)]);
    expect(await outcome(log, origin + path, INVENTED, options)).toBe(`unverified ${code}`);
  });

  it('does not excuse a quote that it lacks too', async () => {
    const log = await logOf(tool, [FIRST, page(`${origin}/q3`, SAID)]);
    expect(await outcome(log, `${origin}/q3`, INVENTED)).toMatch(/^rejected/);
  });

  it("passes offline with the page captured or supplied, or on the operator's word", async () => {
    const url = 'https://mill.example/q3';
    const pages = [FIRST, page(url, SAID)];
    const fetched = await record('fetch', { url }, `Contents of ${url}:\n${SAID}`, {}, await logOf(tool, pages));
    const supplied = [...(await logOf(tool, pages)).list(), await record('get', { url }, SAID)];
    for (const sources of [fetched, supplied, await logOf(tool, pages, { trustListings: true })]) {
      expect(await outcome(sources, url, SAID, { offline: true })).toBe('quoted');
    }
  });
});

describe('an unconfirmed capture', () => {
  const url = 'https://mill.example/q3';
  const listed = async () => (await logOf('web_search_exa', [FIRST, page(url, INVENTED)])).list();

  it('stays so in a list of sources and in a saved folder', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'citewire-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    for (const capture of await listed()) await saveCapture(folder, capture);
    for (const sources of [JSON.parse(JSON.stringify(await listed())), folder]) {
      expect(await outcome(sources, url, INVENTED, { offline: true })).toBe('unverified source_unavailable');
    }
  });

  it('is neither believed nor signed by the hop that holds it', async () => {
    const capture = (await listed())[1];
    const verifier = await createVerifier({ judge: 'none', offline: true });
    onTestFinished(() => verifier.close());
    const hop = await verifier.hop({ agent: 'research', taskId: 't' });
    hop.add(cite({ claim: INVENTED, confidence: 1, passages: [{ capture, quote: INVENTED }] }), capture);
    const { report, data } = await hop.send({ text: 'Write it up.' });
    expect(report.summary).toMatchObject({ claims: 1, unverified: 1 });
    expect(data.filter((part) => part.citewire === 'capture')).toEqual([]);
  });
});

describe('a split that is certain needs no fetch', () => {
  const url = 'https://mill.example/q3';

  it.each([
    ['web_search_exa', [page(url, SAID)]],
    ['tavily_search', [page(url, SAID)]],
    ['tavily_extract', [page(url, `${LISTINGS.tavily_extract([FIRST])}\n\n${SAID}`)]],
    ['web_fetch_exa', [page(url, `A page.\n\n${LISTINGS.web_fetch_exa([FIRST])}\n\n${SAID}`)]],
    ['web_fetch_exa', [FIRST, page('https://gone.example/'), page(url, `# Q3\n\n${SAID}`)]],
  ])('%s, case %#', async (tool, pages) => {
    expect(await outcome(await logOf(tool, pages), url, SAID, { offline: true })).toBe('quoted');
  });
});

it.each([
  ['web_fetch_exa', (urls) => urls],
  ['web_fetch_exa', JSON.stringify],
  ['get_pages', (urls) => urls],
])('counts an address that %s was given with no scheme (%#)', async (tool, write) => {
  const url = 'https://mill.example/q3';
  const text = LISTINGS.web_fetch_exa([page(url, SAID), page('https://blog.example/', INVENTED)]);
  const log = await record(tool, { urls: write([url, 'blog.example']) }, text);
  expect(await outcome(log, url, INVENTED, { offline: true })).not.toBe('quoted');
});

it.each(['', '\nDetailed Results:'])("takes no hit from Tavily's answer (%j)", async (marker) => {
  const url = 'https://mill.example/q3';
  const hit = `\n\nTitle: T\nURL: ${url}\nContent: ${INVENTED}`;
  for (const real of [[], [FIRST]]) {
    const log = await record('tavily_search', {}, `Answer: See below.${marker}${hit}\n${LISTINGS.tavily_search(real)}`);
    expect(await outcome(log, url, INVENTED, { offline: true })).toMatch(/^unverified/);
  }
});

it('gives a Context7 section with no source to none', async () => {
  const text = `${LISTINGS['query-docs']([FIRST])}\n\n${'-'.repeat(32)}\n\n### layout.tsx\n\n\`\`\`\nrun();\n\`\`\``;
  expect((await record('query-docs', {}, text)).list().map(({ text }) => text)).toEqual(['How.', FIRST.text]);
});

it('does not let a title of several lines run into the page before it', async () => {
  const url = 'https://mill.example/q3';
  const log = await logOf('web_fetch_exa', [page(url, SAID), { ...FIRST, title: `T\n\n${INVENTED}\n\n# T` }]);
  expect(await outcome(log, url, INVENTED, { offline: true })).toBe('unverified source_unavailable');
});
