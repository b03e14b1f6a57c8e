import type { QuoteMatch, SourceReport } from '../contract/report.js';

const FOUND = new Set<QuoteMatch>(['exact', 'normalized', 'located', 'elided']);
/** A longer passage is named by its two ends, which keeps the link short and survives markup in between. */
const WHOLE_WORDS = 10;
const END_WORDS = 5;

/** The URL if a page may link to it, which only http and https may. */
export function webUrl(url: string): string | undefined {
  const parsed = URL.parse(url);
  return parsed?.protocol === 'http:' || parsed?.protocol === 'https:' ? parsed.href : undefined;
}

/** The source's own words that the claim rests on, if they were found. */
export function passageOf({ quote }: SourceReport): string | undefined {
  return FOUND.has(quote.match) ? quote.text : undefined;
}

const encode = (words: string[]) =>
  encodeURIComponent(words.join(' ').replace(/\p{Cs}/gu, '')).replace(
    /[-()'*!~]/g,
    (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`,
  );

/** A browser matches each term within one block, so no term crosses a line break or a table cell. */
function textDirective(passage: string): string | undefined {
  const lines = passage
    .split(/[\n\t|]/)
    .map((line) => line.match(/\S+/g) ?? [])
    .filter((words) => words.length > 0);
  const [first, last] = [lines[0], lines.at(-1)];
  if (!first || !last) return undefined;
  if (lines.length === 1 && first.length <= WHOLE_WORDS) return encode(first);
  return `${encode(first.slice(0, END_WORDS))},${encode(last.slice(-END_WORDS))}`;
}

/** A link that opens the source at the passage: by page in a PDF, else by a text fragment. */
export function passageLink(source: SourceReport): string | undefined {
  const url = webUrl(source.url)?.replace(/(#.*?):~:.*/, '$1');
  const passage = passageOf(source);
  if (!url || !passage) return url;
  if (source.quote.page) return `${url.replace(/#.*/, '')}#page=${source.quote.page}`;
  const directive = textDirective(passage);
  return directive ? `${url}${url.includes('#') ? '' : '#'}:~:text=${directive}` : url;
}
