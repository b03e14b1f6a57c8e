import { sha256 } from '../../custody/digest.js';
import {
  askedUrls,
  isTool,
  type Recogniser,
  type Retrieved,
  snippets,
  type ToolCall,
  toolUrl,
  withoutCutWords,
} from '../retrieved.js';
import { entries, stated } from './entries.js';

const textOf = (call: ToolCall) => call.texts.join('\n');
const limit = (value: unknown) => Number(value) || undefined;

const generated = (call: ToolCall, text: string): Retrieved => ({
  url: toolUrl(call, sha256(text).slice(0, 12)),
  text,
  source_type: 'model-generated',
});

/** How many hits each server gives when the call does not say. A Tavily server can be set to give another number. */
const [EXA_RESULTS, TAVILY_RESULTS] = [10, 5];

const EXA_HIT =
  /(?:^|\n\n---\n\n)Title: (?<title>.*)\nURL: (?<url>\S+)\nPublished: (?<date>.*)\nAuthor: .*\n(?:Highlights:\n|Text: )?/g;
const EXA_PAGE = /(?:^|\n)# (?<title>.*)\nURL: (?<url>\S+)\n(?:Published: (?<date>.*)\n)?(?:Author: .*\n)?\n/g;

export const exa: Recogniser = (call) => {
  if (isTool(call, 'web_search_exa') && call.values.length === 0) {
    const hits = entries(textOf(call), EXA_HIT, { most: limit(call.args.numResults) ?? EXA_RESULTS });
    return hits.flatMap(({ body, ...source }) => snippets(source, body.split('\n')));
  }
  if (!isTool(call, 'web_fetch_exa')) return undefined;
  const failed = /(?:^|\n)Error fetching (\S+): (.*)/g;
  const failures = [...textOf(call).matchAll(failed)]
    .map(([, url = '', failure = '']) => ({ url, failure }))
    .filter(({ url }) => askedUrls(call).includes(url));
  const pages = entries(textOf(call), EXA_PAGE, {
    asked: askedUrls(call),
    usual: askedUrls(call).length - failures.length,
  }).filter(({ url }) => !failures.some((failure) => failure.url === url));
  return [
    ...pages.map(({ body, ...source }) => {
      const text = body.replace(failed, '').trimEnd();
      // The server cuts at the limit and adds no mark.
      const cut = text.length >= (limit(call.args.maxCharacters) ?? 3000) * 0.95;
      return { ...source, text: withoutCutWords(text, { end: cut }), complete: source.complete && !cut };
    }),
    ...failures,
  ];
};

const TAVILY_HIT = /\n\nTitle: (?<title>.*)\n(?:ID: .*\n)?URL: (?<url>\S+)\nContent: /g;
const TAVILY_CRAWLED = /\n\[\d+\] URL: (?<url>\S+)\nContent: /g;

export const tavily: Recogniser = (call) => {
  const [text = ''] = call.texts;
  if (isTool(call, 'tavily_research')) return [generated(call, text)];
  if (isTool(call, 'tavily_map')) return [];
  const clean = (body: string) => body.replace(/\n(?:Favicon: \S+|\nImages:\n)[\s\S]*$/, '');
  if (isTool(call, 'tavily_crawl')) {
    return entries(textOf(call), TAVILY_CRAWLED).flatMap(({ body, ...source }) => snippets(source, [clean(body)]));
  }
  if (!isTool(call, 'tavily_search', 'tavily_extract')) return undefined;
  const answer = /^Answer: ([\s\S]*?)\nDetailed Results:/.exec(text)?.[1];
  // A page can steer the answer, so hits start after it. Where its end is in doubt, every hit is.
  const [, ...after] = answer === undefined ? ['', textOf(call)] : textOf(call).split('\nDetailed Results:');
  const asked = askedUrls(call);
  const expected = { asked, most: limit(call.args.max_results), usual: asked.length || TAVILY_RESULTS };
  const hits = entries(after.length === 1 ? after.join() : '', TAVILY_HIT, expected).flatMap(
    ({ body, complete, ...source }) => {
      const [content, ...raw] = clean(body).split('\nRaw Content: ');
      const page = stated(raw.join('\nRaw Content: '));
      // With a query, extraction returns only the chunks that bear on it.
      if (page && isTool(call, 'tavily_extract') && call.args.query) return snippets(source, [page]);
      const whole = page ? [{ ...source, text: page, complete }] : [];
      return [...snippets(source, [stated(content)]), ...whole];
    },
  );
  return answer ? [generated(call, answer), ...hits] : hits;
};

const CONTEXT7_SECTION = /(?:^|\n)### (?<title>.*)\n\nSource: (?<url>\S+)\n\n/g;

/** The code of a section is from its source. Its title and description are written by a model. */
export const context7: Recogniser = (call) => {
  if (isTool(call, 'resolve_library_id')) return [];
  if (!isTool(call, 'query_docs', 'get_library_docs')) return undefined;
  return entries(textOf(call), CONTEXT7_SECTION).flatMap(({ url, body, unconfirmed }) => {
    const parts = body.replace(/\n-{5,}$/, '').split(/^```.*\n?/m);
    return parts.map((text, index) => ({
      url,
      text: text.trim(),
      complete: false,
      unconfirmed,
      ...(index % 2 === 0 && { source_type: 'model-generated' as const }),
    }));
  });
};
