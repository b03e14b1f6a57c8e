import search from 'approx-string-match';
import { type Finder, SHORTEST_INDEXED } from './finder.js';
import type { Span } from './sentences.js';

/** A passage that differs in more than this share of the quote's characters has nothing to do with it. */
const MOST_ERRORS = 0.5;
const MOST_SEEDS = 24;
const HITS_FOR_A_SEED = 8;
const MOST_WINDOWS = 3;
/** With no seed in common, a text up to this length is searched whole. */
const SEARCHED_WHOLE = 30_000;

/** Where the quote would start, by the pieces of it that the text holds, the best attested first. */
function likelyStarts(finder: Finder, quote: string): number[] {
  const votes = new Map<number, number>();
  const step = Math.max(SHORTEST_INDEXED >> 1, Math.ceil(quote.length / MOST_SEEDS));
  for (let offset = 0; offset + SHORTEST_INDEXED <= quote.length; offset += step) {
    const hits: number[] = [];
    for (const at of finder.find(quote.slice(offset, offset + SHORTEST_INDEXED))) {
      if (hits.push(at - offset) === HITS_FOR_A_SEED) break;
    }
    for (const start of hits) votes.set(start, (votes.get(start) ?? 0) + 1 / hits.length);
  }
  return [...votes].sort((a, b) => b[1] - a[1]).map(([start]) => start);
}

/** The stretch of a key that is most like the quote's. It is only ever shown: it verifies nothing. */
export function nearest(finder: Finder, quote: string): (Span & { errors: number }) | undefined {
  const { text } = finder;
  const slack = Math.ceil(quote.length * MOST_ERRORS);
  const windows: Span[] = [];
  for (const start of likelyStarts(finder, quote)) {
    if (windows.some((window) => start >= window.start && start + quote.length <= window.end)) continue;
    if (windows.push({ start: Math.max(0, start - slack), end: start + quote.length + slack }) === MOST_WINDOWS) break;
  }
  if (windows.length === 0 && text.length <= SEARCHED_WHOLE) windows.push({ start: 0, end: text.length });

  let best: (Span & { errors: number }) | undefined;
  for (const { start, end } of windows) {
    const match = search(text.slice(start, end), quote, best ? best.errors : slack).at(-1);
    if (match && match.end > match.start && (!best || match.errors < best.errors)) {
      best = { start: start + match.start, end: start + match.end, errors: match.errors };
    }
  }
  return best;
}
