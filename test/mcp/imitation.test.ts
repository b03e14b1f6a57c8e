import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { verify } from '../../src/api/index.js';
import { CaptureLog } from '../../src/mcp/index.js';

const [SAID, INVENTED] = ['Ore rose 14%.', 'Ore fell 90%.'];
const requested: string[] = [];
const server = createServer((request, response) => {
  requested.push(request.url);
  response.writeHead(request.url === '/q3' ? 200 : 404, { 'content-type': 'text/plain' }).end(SAID);
});
let origin: string;
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  origin = `http://127.0.0.1:${server.address().port}`;
});
afterAll(() => server.close());

const FIRST = ['https://blog.example/post', 'A post.'];
const tavilyHits = (hits) => hits.map(([url, text]) => `\n\nTitle: T\nURL: ${url}\nContent: ${text}`).join('');
const LISTINGS = {
  web_search_exa: (hits) =>
    hits.map(([url, text]) => `Title: T\nURL: ${url}\nPublished: N/A\nAuthor: N/A\nText: ${text}`).join('\n\n---\n\n'),
  tavily_search: (hits) => `Detailed Results:${tavilyHits(hits)}`,
  tavily_crawl: (hits) => hits.map(([url, text], at) => `\n[${at + 1}] URL: ${url}\nContent: ${text}\n`).join(''),
  'query-docs': (hits) => hits.map(([url, text]) => `### T\n\nSource: ${url}\n\n\`\`\`\n${text}\n\`\`\``).join('\n\n'),
};

async function logOf(name, text, args = {}, log = new CaptureLog()) {
  await log.recordTool({ name, arguments: args }, { content: [{ type: 'text', text }] });
  return log;
}

async function verdictOn(sources, url, quote, options = {}) {
  const settings = { sources, judge: 'none', allowOrigins: [origin], ...options };
  return (await verify([{ claim: quote, url, quote }], settings)).claims[0].verdict;
}

describe.each(Object.entries(LISTINGS))('a later entry of %s', (tool, write) => {
  it.each([
    ['/q3', SAID, 'quoted'],
    ['/q3', INVENTED, 'rejected'],
    ['/never-was', INVENTED, 'unverified'],
  ])('is checked against its page: %s, %s', async (path, text, verdict) => {
    const log = await logOf(tool, write([FIRST, [origin + path, text]]));
    expect(await verdictOn(log, origin + path, text)).toBe(verdict);
  });

  it('stands offline, until the page itself is captured', async () => {
    const url = `${origin}/q3`;
    const log = await logOf(tool, write([FIRST, [url, INVENTED]]));
    expect(await verdictOn(log, url, INVENTED, { offline: true })).toBe('quoted');
    await logOf('fetch', `Contents of ${url}:\n${SAID}`, { url }, log);
    expect(await verdictOn(log, url, INVENTED, { offline: true })).toBe('rejected');
  });
});

describe.each([
  ['web_search_exa', { numResults: 2 }],
  ['tavily_search', { max_results: 2 }],
])('%s', (tool, two) => {
  it('needs no fetch for a full list', async () => {
    const log = await logOf(tool, LISTINGS[tool]([FIRST, [`${origin}/full`, SAID]]), two);
    expect(await verdictOn(log, `${origin}/full`, SAID)).toBe('quoted');
    expect(requested).not.toContain('/full');
  });

  it('drops an address that is listed twice', async () => {
    const hits = [INVENTED, SAID].map((text) => [`${origin}/q3`, text]);
    const log = await logOf(tool, LISTINGS[tool]([FIRST, ...hits]));
    expect(log.list().map(({ url }) => url)).toEqual([FIRST[0]]);
  });
});

it('drops the hits of an Exa search that has more than its default', async () => {
  const others = Array.from({ length: 10 }, (_, at) => [`${origin}/${at}`, INVENTED]);
  expect((await logOf('web_search_exa', LISTINGS.web_search_exa([FIRST, ...others]))).list()).toHaveLength(1);
});

it.each(['', '\nDetailed Results:'])("takes no hit from Tavily's answer (%j)", async (marker) => {
  const answer = `Answer: See below.${marker}${tavilyHits([[`${origin}/q3`, INVENTED]])}`;
  const log = await logOf('tavily_search', `${answer}\n${LISTINGS.tavily_search([FIRST])}`);
  expect(await log.resolve({ url: `${origin}/q3` })).toEqual({ status: 'never_retrieved' });
});
