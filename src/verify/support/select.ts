import { firstIndex } from '../../text/first-index.js';
import type { Statement } from './figures/stated.js';
import { isInstruction } from './instructions.js';
import { leadInsOf } from './lead-in.js';
import { mayRetract } from './retraction.js';
import { inNamedSections } from './sections.js';
import { rankUnits, type SourceView } from './source-view.js';
import { headingsAbove, type Unit } from './units.js';
import { NEGATION } from './words.js';

/** What is read of one source for one claim. */
export interface Selection {
  view: SourceView;
  /** Indices into the view's units, the most relevant first. */
  chosen: number[];
}

const MOST_PASSAGES = 7;
/** A passage worth less than this share of the best one shares a word with the claim by chance. */
const LEAST_WORTH = 0.1;
const POINTS_BACK = /^(?:\S+ ){0,4}?["“]?(?:he|she|it|they|his|her|its|their|this|these|that|those|such)\b/i;

/** Chooses about `budget` characters of whole units: all that is quoted if it fits, else what bears most on the claim. */
export function select(view: SourceView, claim: string, budget: number): Selection {
  const { units, quoted } = view;
  const chosen = new Set<number>();
  let size = 0;
  const add = (index: number, limit: number) => {
    const length = units[index]?.text.length;
    if (length === undefined || chosen.has(index) || (chosen.size > 0 && size + length > limit)) return;
    chosen.add(index);
    size += length;
  };

  let best = 0;
  let tried = 0;
  for (const { index, worth } of rankUnits(view, claim)) {
    best ||= worth;
    if (worth < best * LEAST_WORTH || tried++ >= MOST_PASSAGES) break;
    add(index, budget);
  }
  const offered = quoted ?? (units.length <= 50 ? [...units.keys()] : []);
  const offeredSize = offered.reduce((sum, index) => sum + (units[index] as Unit).text.length, 0);
  if (offeredSize <= budget || chosen.size === 0) for (const index of offered) add(index, budget);
  const relevant = inNamedSections(view, claim, [...chosen]);
  for (const index of chosen) if (!relevant.includes(index)) chosen.delete(index);

  // A row's reading stands alone, and the next row's figures would only mislead.
  const isProse = (index: number) => units[index] !== undefined && !units[index].isRow;
  const core = [...chosen].filter(isProse);
  const addNeighbour = (index: number, limit: number) => isProse(index) && add(index, limit);
  for (const [rank, index] of core.entries()) {
    const { text, cut } = units[index] as Unit;
    const needed = rank === 0 ? Number.POSITIVE_INFINITY : budget * 1.3;
    if (cut?.before || units[index - 1]?.text.endsWith(':')) addNeighbour(index - 1, needed);
    if (cut?.after || text.endsWith('?') || mayRetract(units[index + 1]?.text ?? '')) addNeighbour(index + 1, needed);
    if (POINTS_BACK.test(text)) addNeighbour(index - 1, budget * 1.3);
  }
  // An item far down a list needs the line that introduces the list. Without a quote, search finds that line by its
  // words, unless all that it adds is a denial.
  for (const { start, text } of core[0] === undefined ? [] : leadInsOf(view, core[0])) {
    const index = firstIndex(units, (unit) => unit.start >= start);
    if (text.endsWith(':') && (quoted || NEGATION.test(text)) && units[index]?.start === start)
      addNeighbour(index, budget * 1.3);
  }
  for (const index of quoted ? core : core.slice(0, 1)) {
    addNeighbour(index - 1, budget * 1.2);
    if (!units[index + 1]?.isHeading) addNeighbour(index + 1, budget * 1.2);
  }
  // A question asserts nothing, and is evidence only along with what follows it.
  const isUnanswered = (index: number) => units[index]?.text.endsWith('?') && !chosen.has(index + 1);
  return { view, chosen: [...chosen].filter((index) => !isUnanswered(index)) };
}

const FILE_NAME = /^\S+\.[a-z]{2,5}$/i;
const LONGEST_TITLE = 200;

/** What was chosen, in text order, after the source's title and the headings of the best passage. */
export function statementsOf({ view: { capture, units }, chosen }: Selection): Statement[] {
  const best = chosen.find((index) => !units[index]?.isHeading) ?? chosen[0];
  if (best === undefined) return [];
  const passages = chosen.toSorted((a, b) => a - b).map((index) => units[index] as Unit);
  const labels = new Set([
    capture.title?.slice(0, LONGEST_TITLE),
    ...headingsAbove(capture, (units[best] as Unit).start + 1),
  ]);
  const isNew = (label: string) =>
    !FILE_NAME.test(label) && !isInstruction(label) && !passages.some(({ text }) => text.startsWith(label));
  const context = [...labels].filter((label): label is string => Boolean(label) && isNew(label as string));
  return [...context.map((text) => ({ text })), ...passages].map((statement) => ({
    ...statement,
    published: capture.publication_date,
  }));
}
