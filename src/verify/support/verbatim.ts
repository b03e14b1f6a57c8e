import { sameWords, wordsKey } from '../../text/same-words.js';
import { leadInsOf } from './lead-in.js';
import { rankUnits, type SourceView } from './source-view.js';
import { headingsAbove, type Unit } from './units.js';

/** Consecutive units of a source that a claim repeats, perhaps after their heading or the line that introduces them. */
export interface Repetition {
  first: number;
  last: number;
  leadIn?: Unit;
}

const FOOTNOTE = /\s?\[\^\w{1,20}\]|(?<=[.,;:!?"”)\]])\[\d{1,3}\]|\s\[\d{1,3}\](?=[.,;]|$)/g;
/** With no quote or a very long one, the repeated sentences are among the best few matches for their own words. */
const CANDIDATES = 4;
const LONGEST_RUN = 40;

/** "You must not:" makes one sentence with each of its items. After other words, the items may be alternatives. */
const RUNS_ON = /\b(?:not|[Nn]ever)$/;

/** Items of a list may be joined by semicolons. */
const unjoined = (text: string) => text.replace(/;(?=\s|$)/g, '');

/** The ways to repeat a unit: as it is, without its footnote marks and item number, or a row as one sentence. */
const WORDINGS: ((unit: Unit) => string)[] = [
  ({ text }) => text,
  ({ text }) => text.replace(FOOTNOTE, ''),
  ({ text, isRow }) =>
    (isRow
      ? text.replace(/^[^;]*\. /, (lead) => lead.replaceAll('. ', ': '))
      : text.replace(/^\d{1,3}[.)] /, '')
    ).replace(FOOTNOTE, ''),
];

/** The last of the units from `first` on that, after an opening, make up the claim. */
function endOfRun(
  claim: string,
  key: string,
  { units }: SourceView,
  first: number,
  opening: string,
): number | undefined {
  for (const wording of WORDINGS) {
    let text = opening;
    for (let last = first; last < Math.min(units.length, first + LONGEST_RUN); last++) {
      const unit = units[last] as Unit;
      const words = wording(unit);
      const runsOn = last === first && RUNS_ON.test(opening);
      text = unjoined(`${text} ${runsOn ? words.replace(/^./, (letter) => letter.toLowerCase()) : words}`.trimStart());
      const read = wordsKey(text);
      if (!key.startsWith(read)) break;
      if (read === key && !unit.cut?.after && sameWords(claim, text)) return last;
    }
  }
  return undefined;
}

function* openingsOf(view: SourceView, first: number): Generator<[string, Unit?]> {
  yield [''];
  const leadIns = leadInsOf(view, first);
  for (const [at, unit] of leadIns.entries())
    if (/[:：?]$/.test(unit.text) || at > 0) yield [unit.text.replace(FOOTNOTE, ''), unit];
  for (const unit of leadIns) if (RUNS_ON.test(unit.text.replace(/:$/, ''))) yield [unit.text.replace(/:$/, ''), unit];
  const heading = headingsAbove(view.capture, (view.units[first] as Unit).start).at(-1);
  if (heading) yield [/[.!?:：]$/.test(heading) ? heading : `${heading}:`, leadIns.find(({ isHeading }) => isHeading)];
}

function* startsToTry(view: SourceView, claim: string): Generator<number> {
  if (view.quoted && view.quoted.length <= LONGEST_RUN) return yield* view.quoted;
  let count = 0;
  for (const { index } of rankUnits(view, claim.slice(0, 400))) {
    yield* [index, index - 1, index - 2].filter((start) => start >= 0);
    if (++count === CANDIDATES) return;
  }
}

/** Where a source has the claim itself as whole sentences, in any language. */
export function findRepetition(view: SourceView, written: string): Repetition | undefined {
  const claim = unjoined(written);
  const key = wordsKey(claim);
  for (const first of new Set(startsToTry(view, claim))) {
    if (view.units[first]?.cut?.before) continue;
    for (const [opening, leadIn] of openingsOf(view, first)) {
      const last = endOfRun(claim, key, view, first, opening);
      if (last !== undefined) return { first, last, leadIn };
    }
  }
  return undefined;
}
