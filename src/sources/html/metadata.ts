import { decodeHTML } from 'entities/decode';
import type { Span } from '../../contract/capture.js';
import { isRecord, lettersOf, oneLine } from '../reading.js';
import type { Page } from './parse.js';

export type Thing = Record<string, unknown>;

const ARTICLE = /Article|Posting|Report|Recipe|Review|Book|Thesis|Dataset|HowTo|Legislation/i;

function parseLoosely(json: string): unknown {
  try {
    // Sites leave raw line breaks in strings, and wrap the script as CDATA.
    return JSON.parse(
      json
        .replace(/(?:\/[/*] ?)?(?:<!\[CDATA\[|\]\]>)(?: ?\*\/)?|\p{Cc}/gu, ' ')
        .trim()
        .replace(/;$/, ''),
    );
  } catch {
    // An unescaped quote elsewhere in the block need not cost its date.
    const dates = new Set(json.match(/(?<="datePublished" ?: ?")[^"]+/g));
    return dates.size === 1 ? { datePublished: [...dates][0] } : undefined;
  }
}

/** The things that a page describes in JSON-LD, its article first. Those nested in lists are other pages. */
export function linkedThings({ signals }: Page): Thing[] {
  const things = signals.linkedData
    .flatMap(parseLoosely)
    .flatMap((thing) => (isRecord(thing) ? [thing, thing['@graph'], thing.mainEntity].flat() : []))
    .filter(isRecord)
    .filter((thing) => !/Comment|Image|Event|Product/.test(String(thing['@type'])));
  const isArticle = (thing: Thing) => Number(ARTICLE.test(String(thing['@type'])));
  return things.sort((a, b) => isArticle(b) - isArticle(a));
}

const clean = (value: unknown) => oneLine(typeof value === 'string' ? decodeHTML(value) : null);

export function publisherOf({ signals: { meta } }: Page, things: Thing[]): string | null {
  const named = (publisher: unknown) => {
    if (!isRecord(publisher)) return publisher;
    return publisher.name ?? things.find((thing) => publisher['@id'] && thing['@id'] === publisher['@id'])?.name;
  };
  const stated = [
    meta.get('citation_publisher'),
    ...things.slice(0, 20).map((thing) => named([thing.publisher].flat()[0])),
    ...['og:site_name', 'dc.publisher', 'dcterms.publisher', 'publisher'].map((name) => meta.get(name)),
  ];
  return stated.map(clean).find((name) => name && !/^(?:https?:|@)/.test(name)) ?? null;
}

/** The page's title without the site's name, and where it stands in the text. */
export function titleOf(
  page: Page,
  things: Thing[],
  publisher: string | null,
): { title: string | null; heading?: Span } {
  const { meta } = page.signals;
  const stated = [
    meta.get('citation_title'),
    meta.get('og:title'),
    things[0]?.headline,
    meta.get('twitter:title'),
    meta.get('dc.title'),
    page.signals.title,
  ]
    .map(clean)
    .filter((title) => title !== null);
  const sites = [publisher, meta.get('og:site_name')].flatMap((name) => (name ? [lettersOf(name)] : []));
  const headings = page.regions
    .flatMap((region) => (region.kind === 'heading' && region.level <= 3 ? [region] : []))
    .sort((a, b) => a.level - b.level)
    .slice(0, 25)
    .map((region) => ({ ...region, title: oneLine(page.text.slice(region.start, region.end)) ?? '' }))
    .map((region) => ({ ...region, key: lettersOf(region.title) }))
    .filter(({ key }) => key && !sites.includes(key));
  const keys = stated.map(lettersOf);
  const [agreed] = headings
    .filter(({ key }) => keys.some((title) => title.includes(key) && key.length * 3 > title.length))
    .sort((a, b) => b.key.length - a.key.length);
  const heading = agreed ?? headings.find(({ level }) => level === 1);
  const parts = stated.find((title) => !sites.includes(lettersOf(title)))?.split(/( [-|–—·»] )/) ?? [];
  if (parts.length > 2 && sites.includes(lettersOf(parts.at(-1) as string))) parts.splice(-2);
  return { title: agreed?.title ?? (parts.join('') || heading?.title || stated[0] || null), heading };
}
