import { sourceKey } from '../../contract/url.js';
import { sha256 } from '../../custody/digest.js';
import { parseDate } from '../../sources/dates.js';
import { isWebUrl } from '../../sources/reading.js';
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

interface Entry {
  url: string;
  title: string | null;
  publication_date: string | null;
  body: string;
  /** False if the body may end early, at an imitated header. */
  complete: boolean;
}

const stated = (value = '') => (/^(?:N\/A|undefined|\(no title\)|)$/.test(value.trim()) ? null : value.trim());

/**
 * Splits a text at the headers of its entries. Servers do not escape them, so a page can imitate one: a header counts
 * only if its URL was asked for, and the entries stand only if they fit the call. If not, the first alone is safe.
 */
function entries(call: ToolCall, header: RegExp, most = Number.POSITIVE_INFINITY, asked = askedUrls(call)): Entry[] {
  const text = call.texts.join('\n');
  const keys = new Set(asked.map(sourceKey));
  const all = [...text.matchAll(header)].filter((match) => isWebUrl(match.groups?.url));
  const found = all
    .map(({ groups = {}, index, 0: head }, at) => ({
      url: groups.url as string,
      title: stated(groups.title),
      publication_date: parseDate(groups.date),
      body: text.slice(index + head.length, all[at + 1]?.index).trimEnd(),
      key: sourceKey(groups.url as string),
    }))
    .filter(({ key }, at) => at === 0 || keys.size === 0 || keys.has(key));
  const repeated = keys.size > 0 && new Set(found.map(({ key }) => key)).size < found.length;
  const safe = repeated || all.length > most ? found.slice(0, 1) : found;
  return safe.map(({ key: _, ...entry }) => ({ ...entry, complete: safe.length === all.length }));
}

const limit = (value: unknown) => Number(value) || undefined;

const generated = (call: ToolCall, text: string): Retrieved => ({
  url: toolUrl(call, sha256(text).slice(0, 12)),
  text,
  source_type: 'model-generated',
});

const EXA_HIT =
  /(?:^|\n\n---\n\n)Title: (?<title>.*)\nURL: (?<url>\S+)\nPublished: (?<date>.*)\nAuthor: .*\n(?:Highlights:\n|Text: )?/g;
const EXA_PAGE = /(?:^|\n)# (?<title>.*)\nURL: (?<url>\S+)\n(?:Published: (?<date>.*)\n)?(?:Author: .*\n)?\n/g;

export const exa: Recogniser = (call) => {
  if (isTool(call, 'web_search_exa') && call.values.length === 0) {
    const hits = entries(call, EXA_HIT, limit(call.args.numResults));
    return hits.flatMap(({ body, ...source }) => snippets(source, body.split('\n')));
  }
  if (!isTool(call, 'web_fetch_exa')) return undefined;
  const failed = /(?:^|\n)Error fetching (\S+): (.*)/g;
  const failures = [...call.texts.join('\n').matchAll(failed)]
    .map(([, url = '', failure = '']) => ({ url, failure }))
    .filter(({ url }) => askedUrls(call).includes(url));
  const pages = entries(call, EXA_PAGE).filter(({ url }) => !failures.some((failure) => failure.url === url));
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
    return entries(call, TAVILY_CRAWLED, undefined, []).flatMap(({ body, ...source }) =>
      snippets(source, [clean(body)]),
    );
  }
  if (!isTool(call, 'tavily_search', 'tavily_extract')) return undefined;
  const answer = /^Answer: ([\s\S]*?)\nDetailed Results:/.exec(text)?.[1];
  const hits = entries(call, TAVILY_HIT, limit(call.args.max_results)).flatMap(({ body, complete, ...source }) => {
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

/** The code of a section is from its source. Its title and description are written by a model. */
export const context7: Recogniser = (call) => {
  if (isTool(call, 'resolve_library_id')) return [];
  if (!isTool(call, 'query_docs', 'get_library_docs')) return undefined;
  return entries(call, CONTEXT7_SECTION).flatMap(({ url, body }) => {
    const parts = body.replace(/\n-{5,}$/, '').split(/^```.*\n?/m);
    return parts.map((text, index) => ({
      url,
      text: text.trim(),
      complete: false,
      ...(index % 2 === 0 && { source_type: 'model-generated' as const }),
    }));
  });
};
