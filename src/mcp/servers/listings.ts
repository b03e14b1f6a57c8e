import { sourceKey } from '../../contract/url.js';
import { sha256 } from '../../custody/digest.js';
import {
  askedFor,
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

const generated = (call: ToolCall, text: string): Retrieved => ({
  url: toolUrl(call, sha256(text).slice(0, 12)),
  text,
  source_type: 'model-generated',
});

const EXA_HIT =
  /(?:^|\n\n---\n\n)Title: (?<title>.*)\nURL: (?<url>\S+)\nPublished: (?<date>.*)\nAuthor: .*\n(?:Highlights:\n|Text: )?/g;
const EXA_PAGE = /(?:^|\n)# (?<title>.*)\nURL: (?<url>\S+)\n(?:Published: (?<date>.*)\n)?(?:Author: .*\n)?\n/g;

const EXA_FAILURE = /^Error fetching (.+?): (.*)/;
const EXA_PAGE_LENGTH = 3000;

/** The server answers for each address with a page or, at the end, a line that says why not. */
function exaPages(call: ToolCall): Retrieved[] {
  const asked = askedFor(call);
  const lines = textOf(call).split('\n');
  const failures: Retrieved[] = [];
  // If its only page fails, the whole call does.
  while (asked.length > 1) {
    const [, url = '', failure = ''] = EXA_FAILURE.exec(lines.at(-1) ?? '') ?? [];
    if (!url) break;
    failures.unshift({ url, failure });
    lines.pop();
  }
  const failed = new Set(failures.map(({ url }) => sourceKey(url)));
  const fewest = new Set(asked.map(sourceKey)).size - failures.length;
  const pages = entries(`${lines.join('\n').trimEnd()}\n\n`, EXA_PAGE, { asked, fewest });
  const disputed = pages.some(({ url }) => failed.has(sourceKey(url)));
  const captures = pages.map(({ body, ...source }, at) => {
    // The server cuts at the limit and adds no mark.
    const cut = body.length >= (Number(call.args.maxCharacters) || EXA_PAGE_LENGTH) * 0.95;
    // A heading may be where the next page's title begins, if that has several lines.
    const mayRunOn = at < pages.length - 1 && body.includes('\n# ');
    const unconfirmed = source.unconfirmed || disputed || mayRunOn;
    return { ...source, text: withoutCutWords(body, { end: cut }), complete: source.complete && !cut, unconfirmed };
  });
  return [...captures, ...failures.filter(({ url }) => asked.includes(url))];
}

export const exa: Recogniser = (call) => {
  if (isTool(call, 'web_search_exa') && call.values.length === 0) {
    return entries(textOf(call), EXA_HIT).flatMap(({ body, ...source }) => snippets(source, body.split('\n')));
  }
  return isTool(call, 'web_fetch_exa') ? exaPages(call) : undefined;
};

const TAVILY_HIT = /\n\nTitle: (?<title>.*)\n(?:ID: .*\n)?URL: (?<url>\S+)\nContent: /g;
/** The closing list of images, whose descriptions a model wrote. */
const TAVILY_IMAGES = /\n\nImages:\n\n\[1\] URL: [\s\S]*/;
const TAVILY_CRAWLED = /\n\[\d+\] URL: (?<url>\S+)\nContent: /g;

export const tavily: Recogniser = (call) => {
  const [text = ''] = call.texts;
  if (isTool(call, 'tavily_research')) return [generated(call, text)];
  if (isTool(call, 'tavily_map')) return [];
  const clean = (body: string) => body.replace(TAVILY_IMAGES, '').replace(/\nFavicon: \S+$/, '');
  if (isTool(call, 'tavily_crawl')) {
    return entries(textOf(call), TAVILY_CRAWLED).flatMap(({ body, ...source }) => snippets(source, [clean(body)]));
  }
  if (!isTool(call, 'tavily_search', 'tavily_extract')) return undefined;
  // A page can steer the answer, so hits start after it. Where its end is in doubt, every hit is.
  const [head = '', ...after] = textOf(call).split(/^Detailed Results:/m);
  const answer = /^Answer: ([\s\S]*)\n/.exec(head)?.[1];
  const listing = after.join('Detailed Results:');
  // A page that could not be extracted is left out without a word, so the number asked for proves nothing.
  const hits = entries(listing, TAVILY_HIT, {
    asked: askedFor(call),
    fewest: answer && after.length > 1 ? 0 : 1,
  }).flatMap(({ body, complete, ...source }) => {
    const [content, ...raw] = clean(body).split('\nRaw Content: ');
    const page = stated(raw.join('\nRaw Content: '));
    // With a query, extraction returns only the chunks that bear on it.
    if (page && isTool(call, 'tavily_extract') && call.args.query) return snippets(source, [page]);
    const whole = page ? [{ ...source, text: page, complete }] : [];
    return [...snippets(source, [stated(content)]), ...whole];
  });
  return answer ? [generated(call, answer), ...hits] : hits;
};

const CONTEXT7_SECTION = /(?:^|\n)### (?<title>.*)\n\nSource: (?<url>\S+)\n\n/g;

/**
 * The code of a section is from its source. Its title and description are written by a model. Some sections name no
 * source, and so not even a single header is sure to be the server's.
 */
export const context7: Recogniser = (call) => {
  if (isTool(call, 'resolve_library_id')) return [];
  if (!isTool(call, 'query_docs', 'get_library_docs')) return undefined;
  return entries(textOf(call), CONTEXT7_SECTION).flatMap(({ url, body }) => {
    const parts = body.replace(/\n\n-{32}(?:\n[\s\S]*)?$/, '').split(/^```.*\n?/m);
    return parts.map((text, index) => ({
      url,
      text: text.trim(),
      complete: false,
      unconfirmed: true,
      ...(index % 2 === 0 && { source_type: 'model-generated' as const }),
    }));
  });
};
