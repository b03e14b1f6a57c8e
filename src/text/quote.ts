import { atBoundaries } from './boundaries.js';
import { isUnspaced, isWordChar } from './characters.js';
import { fold, unfold } from './fold.js';
import { isListNumber } from './list-numbers.js';
import { nearest } from './nearest.js';
import { regionsAt } from './regions.js';
import { marksAgree } from './same-words.js';
import { type SourceText, searchable } from './searchable.js';
import type { Span } from './sentences.js';

export type QuoteLocation =
  | ({ match: 'exact' | 'normalized' | 'altered' } & Span)
  | ({ match: 'elided'; omitted: string[] } & Span)
  /** With a span if some passage is loosely like the quote. */
  | ({ match: 'not_found' } & Partial<Span>);

/** A quote that differs from the nearest passage in at most this share of its characters was altered, not invented. */
const ALTERED_ERRORS = 0.3;
/** Pieces further apart than this are two quotes, not one with an omission. */
const LONGEST_OMISSION = 2000;
/** Bounds the work for a quote that stands in very many places. */
const MOST_PLACES = 1000;
/** The search for the nearest passage is quadratic in the quote's length, so it reads this much of it. */
const LONGEST_COMPARED = 4000;

const ELLIPSIS = /[[(](?:…|\.{3})[\])]|…|\.(?: ?\.){2,3}/;
const OPENING_ELLIPSIS = new RegExp(`^(?:${ELLIPSIS.source})`);
const CLOSING_ELLIPSIS = new RegExp(`(?:${ELLIPSIS.source})$`);
const WRAPPED = /^["“„«‘'「](.*)["”“»’'」]$/s;
/** Where the source's sentence or speech ends, a quote may end with a stop of its own. */
const ENDING = /^[*_`]{0,3}(?:,?["”»]|,['’]|[)'’]?[.!](?!\d)|\s*$|[ \t]*\r?\n\s*\n\s*\P{Ll})/u;
/** A comma of its own claims no ending, so any pause will do. */
const PAUSE = /^[*_`'’]{0,3}(?:[,;:](?!\d)|\s?[—–([]|\s-\s)/;

function* exactPlaces(source: SourceText, quote: string): Generator<Span> {
  for (const start of searchable(source).raw.find(quote)) yield { start, end: start + quote.length };
}

function* foldedPlaces(source: SourceText, quote: string): Generator<Span> {
  const needle = fold(quote);
  for (const view of searchable(source).views()) {
    let tried = 0;
    for (const at of view.finder.find(needle.key)) {
      if (++tried > MOST_PLACES) break;
      const end = at + needle.key.length;
      // One character can give several units, as a ligature or an accented letter does. A match takes all of them.
      const { origins, key } = view.folded;
      if (origins[at - 1] === origins[at] || (end < key.length && origins[end - 1] === origins[end])) continue;
      if (marksAgree(needle, view.folded, at)) yield unfold(source.text, view.folded, at, end);
    }
  }
}

/** The quote without the marks that only say that it is one. */
function unwrap(quote: string): string {
  const inner = WRAPPED.exec(quote)?.[1] ?? quote;
  return inner
    .replace(OPENING_ELLIPSIS, '')
    .replace(CLOSING_ELLIPSIS, '')
    .trim()
    .replace(/^\[(\p{L})\](?=\p{L})/u, '$1');
}

const breaksOff = ({ text, regions }: SourceText, after: Span) =>
  /\s/.test(text[after.start] ?? '') &&
  regionsAt(regions, 'interruption', after).some((each) => !isListNumber(text, each));

/** The text that follows, without the number of the next list item: that is no start of a new sentence. */
function textAfter({ text, regions }: SourceText, after: Span): string {
  const number = regionsAt(regions, 'interruption', after).find((each) => isListNumber(text, each));
  const end = after.end + 200;
  return number
    ? text.slice(after.start, number.start) + text.slice(number.end + 1, end)
    : text.slice(after.start, end);
}

/** Every place where the source holds the quote's words, the exact ones first. */
function* places(source: SourceText, quote: string): Generator<Span & { match: 'exact' | 'normalized' }> {
  for (const span of exactPlaces(source, quote)) yield { match: 'exact', ...span };
  for (const span of foldedPlaces(source, quote)) yield { match: 'normalized', ...span };
  const bare = unwrap(quote);
  for (const span of bare === quote ? [] : foldedPlaces(source, bare)) yield { match: 'normalized', ...span };
  if (!/[.,;]$/.test(bare)) return;
  for (const span of foldedPlaces(source, bare.slice(0, -1))) {
    const after = { start: span.end, end: span.end + 12 };
    // A page that ends in the middle of a sentence is no pause.
    const next = textAfter(source, after);
    const pauses = (ENDING.test(next) || (!bare.endsWith('.') && PAUSE.test(next))) && !breaksOff(source, after);
    if (pauses) yield { match: 'normalized', ...span };
  }
}

function* wholePlaces(source: SourceText, quote: string): ReturnType<typeof places> {
  let tried = 0;
  for (const place of places(source, quote)) {
    if (++tried > MOST_PLACES) return;
    if (atBoundaries(source.text, place)) yield place;
  }
}

/** Where a quote stands verbatim, preferring the publisher's own text to a menu or comment that repeats it. */
export function findQuote(source: SourceText, quote: string): (Span & { match: 'exact' | 'normalized' }) | undefined {
  // Punctuation alone stands in every source and quotes nothing.
  if (!isWordChar(quote)) return undefined;
  let aside: ReturnType<typeof findQuote>;
  for (const place of wholePlaces(source, quote.trim())) {
    if (regionsAt(source.regions, 'outside_main', place).length === 0) return place;
    aside ??= place;
  }
  return aside;
}

function findElided(source: SourceText, quote: string): QuoteLocation | undefined {
  const [first, ...rest] = unwrap(quote)
    .split(ELLIPSIS)
    .map((piece) => piece.trim())
    .filter(isWordChar);
  if (first === undefined || rest.length === 0) return undefined;
  let best: (Span & { omitted: string[] }) | undefined;
  let tried = 0;
  for (const opening of wholePlaces(source, first)) {
    const omitted: string[] = [];
    let { end } = opening;
    for (const piece of rest) {
      const text = source.text.slice(end, end + LONGEST_OMISSION + 2 * piece.length);
      const found = findQuote({ text }, piece);
      if (!found) break;
      omitted.push(text.slice(0, found.start).trim());
      end += found.end;
    }
    const shorter = !best || end - opening.start < best.end - best.start;
    if (omitted.length === rest.length && shorter) best = { start: opening.start, end, omitted };
    if (++tried === 50) break;
  }
  return best && { match: 'elided', ...best };
}

/** Widens a span to whole words and numbers, so that a reader sees what the quote clipped. */
function widen(text: string, { start, end }: Span): Span {
  const inWord = (at: number) => /\S/.test(text[at] ?? '') && !isUnspaced(text[at]);
  const wide = { start, end };
  while (start - wide.start < 40 && inWord(wide.start - 1)) wide.start--;
  while (wide.end - end < 40 && inWord(wide.end)) wide.end++;
  if (/[\uDC00-\uDFFF]/.test(text[wide.start] ?? '')) wide.start--;
  if (/[\uDC00-\uDFFF]/.test(text[wide.end] ?? '')) wide.end++;
  return wide;
}

/** Says how a quote stands in a source. Only `exact` and `normalized` mean that it is there. */
export function locateQuote(source: SourceText, quote: string): QuoteLocation {
  const found = findQuote(source, quote) ?? findElided(source, quote.trim());
  if (found) return found;
  const { folded, finder } = searchable(source).whole;
  const key = fold(unwrap(quote.trim())).key.slice(0, LONGEST_COMPARED);
  const near = isWordChar(key) ? nearest(finder, key) : undefined;
  if (!near) return { match: 'not_found' };
  const span = widen(source.text, unfold(source.text, folded, near.start, near.end));
  return { match: near.errors <= key.length * ALTERED_ERRORS ? 'altered' : 'not_found', ...span };
}
