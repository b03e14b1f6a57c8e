import { LRUCache } from 'lru-cache';
import type { Capture, Span } from '../../contract/capture.js';
import { regionsAt } from '../../text/regions.js';
import { isInstruction } from './instructions.js';
import type { Evidence } from './types.js';
import { regionsOf, type Unit, unitsOf } from './units.js';
import { termsOf } from './words.js';

/** The part of a source that a claim may rest on, indexed for search. */
export interface SourceView {
  capture: Capture;
  /** In text order. With a quote: those that it touches and their surroundings. */
  units: Unit[];
  /** The indices of the units that the quote touches. Absent where there is no quote. */
  quoted?: number[];
  /** For each term, the indices of the units that hold it. */
  postings: Map<string, number[]>;
}

/** How far around a quote its neighbours and its lead-in are looked for. */
const REACH = 2000;
const SLICE = 24_000;
const CACHED_CHARACTERS = 8_000_000;

/** Adds units to a view. Instructions are no evidence. */
function extend(view: SourceView, units: Unit[], stems = new Map<string, string>()): void {
  for (const unit of units) {
    if (isInstruction(unit.text)) continue;
    const index = view.units.push(unit) - 1;
    for (const term of termsOf(unit.text, stems)) {
      const holders = view.postings.get(term);
      if (holders) holders.push(index);
      else view.postings.set(term, [index]);
    }
  }
}

/** Indexes a range a slice at a time, and gives way between slices, so that a long source blocks nobody. */
async function indexRange(capture: Capture, range: Span, quote?: Span): Promise<SourceView> {
  const view: SourceView = { capture, units: [], postings: new Map() };
  const stems = new Map<string, string>();
  for (let start = range.start; start < range.end;) {
    const end = Math.min(range.end, start + SLICE);
    const units = unitsOf(capture, { start, end }, quote).filter(
      (unit) => unit.start >= start || start === range.start,
    );
    // The slice may end in the middle of its last sentence, so the next one begins there.
    const last = units.findLast(({ cut }) => !cut?.before);
    const next = end < range.end && last && last.start > start ? last.start : end;
    extend(
      view,
      units.filter((unit) => unit.start < next),
      stems,
    );
    start = next;
    if (start < range.end) await new Promise((resolve) => setTimeout(resolve));
  }
  return view;
}

/** Whole sources are indexed once, however many claims cite them. */
const indexed = new LRUCache<Capture, SourceView>({
  maxSize: CACHED_CHARACTERS,
  sizeCalculation: ({ capture }) => Math.min(CACHED_CHARACTERS, capture.text.length + 1000),
  fetchMethod: (capture) => indexRange(capture, { start: 0, end: capture.text.length }),
  ignoreFetchAbort: true,
});

export async function viewOf({ capture, span }: Evidence): Promise<SourceView> {
  if (!span) return indexed.forceFetch(capture);
  const range = { start: Math.max(0, span.start - REACH), end: Math.min(capture.text.length, span.end + REACH) };
  const view = await indexRange(capture, range, span);
  const touches = ({ start, end }: Span) => start < span.end && end > span.start;
  return { ...view, quoted: view.units.flatMap((unit, at) => (touches(unit) ? [at] : [])) };
}

/** A menu or a reader's comment is evidence only where the publisher's own text offers nothing as good. */
const OUTSIDE_MAIN_WORTH = 0.6;
/** What a term is still worth once another passage holds it. */
const REPEAT_WORTH = 0.3;
/** A unit of this many characters counts in full; longer ones hold more terms by chance. */
const USUAL_LENGTH = 200;

/** How rare a term is in the source, and so how much finding it means. */
export const rarity = (view: SourceView, term: string): number =>
  Math.log(1 + (view.units.length + 20) / (view.postings.get(term)?.length ?? 1));

/**
 * The units that bear on a claim, best first, each with its worth. Each next one is the unit that adds most to those
 * before it, so that together they cover the claim and do not all repeat one part of it.
 */
export function* rankUnits(view: SourceView, claim: string): Generator<{ index: number; worth: number }> {
  const allowed = view.quoted && new Set(view.quoted);
  const weights = new Map([...termsOf(claim)].map((term) => [term, rarity(view, term)]));
  const held = new Map<number, string[]>();
  for (const term of weights.keys()) {
    for (const index of view.postings.get(term) ?? []) {
      if (!allowed || allowed.has(index)) held.set(index, [...(held.get(index) ?? []), term]);
    }
  }
  const regions = regionsOf(view.capture);
  const candidates = [...held].map(([index, terms]) => {
    const unit = view.units[index] as Unit;
    const standing = regionsAt(regions, 'outside_main', unit).length > 0 ? OUTSIDE_MAIN_WORTH : 1;
    return { index, terms, factor: standing / (0.8 + (0.2 * unit.text.length) / USUAL_LENGTH) };
  });
  const taken = new Set<number>();
  for (;;) {
    let best: { index: number; worth: number; terms: string[] } | undefined;
    for (const { index, terms, factor } of candidates) {
      if (taken.has(index)) continue;
      // A sentence beside a chosen one is likelier to be about the same thing.
      const beside = taken.has(index - 1) || taken.has(index + 1) ? 1.25 : 1;
      const worth = beside * factor * terms.reduce((sum, term) => sum + (weights.get(term) as number), 0);
      if (!best || worth > best.worth || (worth === best.worth && index < best.index)) best = { index, worth, terms };
    }
    if (!best) return;
    taken.add(best.index);
    for (const term of best.terms) weights.set(term, (weights.get(term) as number) * REPEAT_WORTH);
    yield best;
  }
}
