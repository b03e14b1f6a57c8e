import { sameWords, wordsKey } from '../../text/same-words.js';
import { leadInOf } from './retraction.js';
import { rankUnits, type SourceView } from './source-view.js';
import type { Unit } from './units.js';

/** Consecutive units of a source that a claim repeats, perhaps after the line that introduces them. */
export interface Repetition {
  first: number;
  last: number;
  leadIn?: number;
}

const FOOTNOTE = /\s?\[\^\w{1,20}\]|(?<=[.,;:!?"”)\]])\[\d{1,3}\]|\s\[\d{1,3}\](?=[.,;]|$)/g;
/** With no quote, the repeated sentences are among the best few matches for their own words. */
const CANDIDATES = 4;
const LONGEST_RUN = 40;

/** Items of a list may be joined by semicolons, and footnote marks dropped. */
const bare = (text: string) => text.replace(FOOTNOTE, '').replace(/;(?=\s|$)/g, '');
const unnumbered = (text: string) => bare(text).replace(/^\d{1,2}[.)] /, '');

function repeats(claim: string, key: string, view: SourceView, first: number, leadIn?: number): Repetition | undefined {
  const { units } = view;
  if (units[first]?.cut?.before) return undefined;
  for (const wording of [bare, unnumbered]) {
    let text = leadIn === undefined ? '' : bare((units[leadIn] as Unit).text);
    for (let last = first; last < Math.min(units.length, first + LONGEST_RUN); last++) {
      const unit = units[last] as Unit;
      text = `${text} ${wording(unit.text)}`.trimStart();
      const read = wordsKey(text);
      if (!key.startsWith(read)) break;
      if (read === key && !unit.cut?.after && sameWords(claim, text)) return { first, last, leadIn };
    }
  }
  return undefined;
}

function* startsToTry(view: SourceView, claim: string): Generator<number> {
  if (view.quoted) return yield* view.quoted;
  let count = 0;
  for (const { index } of rankUnits(view, claim.slice(0, 400))) {
    yield* [index, index - 1, index - 2].filter((start) => start >= 0);
    if (++count === CANDIDATES) return;
  }
}

/** Where a source has the claim itself as whole sentences, in any language. */
export function findRepetition(view: SourceView, written: string): Repetition | undefined {
  const claim = bare(written);
  const key = wordsKey(claim);
  for (const first of new Set(startsToTry(view, claim))) {
    const leadIn = leadInOf(view, first);
    const found =
      repeats(claim, key, view, first) ??
      (/[:：?]$/.test(view.units[leadIn]?.text ?? '') ? repeats(claim, key, view, first, leadIn) : undefined);
    if (found) return found;
  }
  return undefined;
}
