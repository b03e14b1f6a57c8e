import { decodeHTML } from 'entities';
import type { CaptureInit, Region } from '../../contract/capture.js';
import { sourceKey } from '../../contract/url.js';
import { parseDate } from '../../sources/dates.js';
import { metadataOf } from '../../sources/fields.js';
import { isRecord, isWebUrl, oneLine } from '../../sources/reading.js';
import { askedUrls, isTool, type Recogniser, type Retrieved, snippets, toolUrl } from '../retrieved.js';

type Fields = Record<string, unknown>;

/** Deeper than any server nests its hits. */
const MAX_DEPTH = 6;

/** The outermost objects in a JSON value that pass a test. */
function* records(value: unknown, fits: (record: Fields) => boolean, depth = 0): Generator<Fields> {
  if (isRecord(value) && fits(value)) yield value;
  else if (typeof value === 'object' && value && depth < MAX_DEPTH) {
    for (const inner of Object.values(value)) yield* records(inner, fits, depth + 1);
  }
}

function described(url: string, ...sets: unknown[]): Omit<CaptureInit, 'text'> {
  const { title, publisher, publication_date } = metadataOf(Object.assign({}, ...sets.filter(isRecord)));
  return { url, title, publisher, publication_date };
}

function generated(source: Omit<CaptureInit, 'text'>, values: unknown[]): Retrieved[] {
  return values
    .filter((value) => value != null)
    .map((value) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2)))
    .map((text) => ({ ...source, text, complete: false, source_type: 'model-generated' }));
}

const SNIPPET_FIELDS = [
  'description',
  'snippet',
  'snippets',
  'extra_snippets',
  'highlights',
  'excerpts',
  'text',
  'content',
  'markdown',
];

/** A search hit. Nothing says that its text is the whole page. */
function hit(record: Fields, clean = (text: string) => text, more?: unknown): Retrieved[] {
  const source = described(String(record.url ?? record.link), more, record.metadata, record);
  const texts = SNIPPET_FIELDS.flatMap((name) => record[name]).filter((text) => typeof text === 'string');
  return [...snippets(source, texts.map(clean)), ...generated(source, [record.summary])];
}

const hasUrl = (record: Fields) => isWebUrl(record.url ?? record.link);

export const brave: Recogniser = (call) => {
  if (!/brave_/.test(call.tool) || isTool(call, 'brave_summarizer')) return undefined;
  const sources = call.values.filter(isRecord)[0]?.sources;
  const clean = (text: string) => decodeHTML(text.replace(/<\/?strong>/g, ''));
  return [...records(call.values, hasUrl)].flatMap((record) => {
    const data = isRecord(record.data) ? record.data : {};
    // `age` and `page_age` may be the last change, so neither is a date of publication.
    const fields = {
      ...record,
      title: clean(oneLine(record.title) ?? ''),
      text: [record.question, record.answer, data.question],
    };
    return hit(fields, clean, isRecord(sources) && sources[String(record.url)]);
  });
};

const isScrape = ({ metadata }: Fields) => isRecord(metadata) && isWebUrl(metadata.sourceURL);

export const firecrawl: Recogniser = (call) => {
  if (!/firecrawl_/.test(call.tool)) return undefined;
  const found = [...records(call.values, (record) => isScrape(record) || hasUrl(record))];
  if (isTool(call, 'firecrawl_extract', 'firecrawl_agent', 'firecrawl_agent_status')) {
    return generated({ url: toolUrl(call, 'result') }, call.texts);
  }
  return found.flatMap((record): Retrieved[] => {
    if (!isScrape(record)) return hit(record);
    const {
      sourceURL,
      url: reached,
      statusCode,
      error,
      cachedAt,
      title,
      ogSiteName,
      publishedTime,
    } = record.metadata as Fields;
    const url = sourceURL as string;
    if (Number(statusCode) >= 400) return [{ url, failure: `The server answered HTTP ${statusCode}.` }];
    if (error) return [{ url, failure: String(error) }];
    const source = {
      ...described(url, { title, ogSiteName, publishedTime }),
      ...(isWebUrl(reached) && reached !== url && { aliases: [reached] }),
      ...(parseDate(cachedAt) && { retrieved_at: cachedAt as string }),
    };
    const complete = !call.args.includeTags && !call.args.excludeTags;
    const html = record.html ?? record.rawHtml;
    const text = record.markdown ?? html;
    const media_type = text === html ? 'text/html' : 'text/markdown';
    const page = typeof text === 'string' ? [{ ...source, text, complete, media_type }] : [];
    return [...page, ...generated(source, [record.summary, record.json])];
  });
};

function regionsIn(value: unknown, text: string): Region[] | undefined {
  const fits = (region: unknown) =>
    isRecord(region) &&
    Number(region.start) >= 0 &&
    Number(region.end) <= text.length &&
    (region.kind !== 'table_row' || typeof region.reading === 'string');
  return Array.isArray(value) && value.every(fits) ? value : undefined;
}

/** `fetch{id}` of OpenAI's search and fetch convention, which returns a whole document. */
export const fetchById: Recogniser = (call) => {
  const [record] = call.values;
  if (call.args.id === undefined || !isRecord(record) || !('id' in record) || typeof record.text !== 'string')
    return undefined;
  const { text } = record;
  const metadata = isRecord(record.metadata) ? record.metadata : {};
  const { aliases, media_type } = metadata;
  const regions = regionsIn(metadata.regions, text);
  return [
    {
      ...described(oneLine(record.url) ? String(record.url) : toolUrl(call, String(record.id)), metadata, record),
      text,
      complete: metadata.complete !== false && !metadata.truncated,
      ...(regions && { regions }),
      ...(Array.isArray(aliases) && { aliases: aliases.filter((alias) => typeof alias === 'string') }),
      ...(typeof media_type === 'string' && { media_type }),
      verbatim: true,
    },
  ];
};

/** Any JSON with a URL beside some text. What a tool fetched from one URL never speaks for another. */
export const anyHits: Recogniser = (call) => {
  const asked = askedUrls(call).map(sourceKey);
  const addressed = (record: Fields) => /^[a-z][\w+.-]*:\S/i.test(String(record.url ?? record.link));
  const hits = [...records(call.values, addressed)].filter(
    (record) => asked.length === 0 || asked.includes(sourceKey(String(record.url ?? record.link))),
  );
  const isEmptySearch = call.values.some(
    (value) => isRecord(value) && Array.isArray(value.results) && !value.results[0],
  );
  return hits.length > 0 || isEmptySearch ? hits.flatMap((record) => hit(record)) : undefined;
};
