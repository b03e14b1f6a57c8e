import { MONTHS } from './figures/dates.js';
import { type FigureMatch, matchFigures } from './figures/match.js';
import { type Selection, select, statementsOf } from './select.js';
import type { SourceView } from './source-view.js';

/** A claim and its evidence as a model reads them. */
export interface Pair {
  claim: string;
  selections: Selection[];
  figures: FigureMatch[];
  premise: string;
  hypothesis: string;
}

/** No model of entailment reads this many characters, so their figures are not worth finding. */
const LONGEST_PREMISE = 20_000;

const finished = (text: string) => (/[.!?:;,]["”’')]*$/.test(text) ? text : `${text}.`);

/**
 * The claim with the source's own wording for each figure that code has matched. The model is poor at comparing,
 * rounding and converting, and is left to judge what the figure is a figure of.
 */
function inSourceFigures(claim: string, figures: FigureMatch[]): string {
  let text = claim;
  let limit = claim.length;
  for (const { figure, source, isLiteral } of figures.toReversed()) {
    if (!source || isLiteral || figure.end > limit || figure.weak || figure.code) continue;
    if (figure.text.toLowerCase() === source.text.toLowerCase()) continue;
    const isDate = figure.periods.length > 0 && source.periods.length > 0;
    // A date that the source gives as "yesterday" is beyond the model; other spellings of a date are not.
    const isRelative =
      isDate &&
      figure.bound === 'exact' &&
      /\d/.test(figure.text) &&
      !/\d|^\p{Lu}\p{Ll}+(?<!day)$/u.test(source.text) &&
      !/quarter|century/.test(source.text);
    if (isDate && figure.bound === 'exact' && !isRelative) continue;
    if (!isDate && figure.bound === 'exact' && source.quantities[0]?.ordinal !== figure.quantities[0]?.ordinal)
      continue;
    // Where the source gives no unit, the claim's own stays for the model to weigh.
    if (figure.quantities[0]?.unit && !source.quantities[0]?.unit && source.header === undefined) continue;
    const before = text.slice(0, figure.start);
    const restated = isDate && !isRelative && source.bound === 'exact' ? `in ${source.text}` : source.text;
    text = (isRelative ? before.replace(/\b(?:on|in) $/i, '') : before) + restated + text.slice(figure.end);
    limit = figure.start - (isRelative ? 3 : 0);
  }
  return text;
}

function datelineOf({ view: { capture } }: Selection): string[] {
  const [year, month, day] = (capture.publication_date ?? '').slice(0, 10).split('-').map(Number);
  return year ? [['Published', day, MONTHS[(month ?? 0) - 1], year].filter(Boolean).join(' ')] : [];
}

/** Chooses about `budget` characters of evidence for a claim, shared among its sources, and checks the figures. */
export function pairOf(claim: string, views: SourceView[], budget: number): Pair {
  const selections = views.map((view) => select(view, claim, budget / Math.sqrt(views.length)));
  const statements = [
    ...new Map(selections.flatMap(statementsOf).map((statement) => [statement.text, statement])).values(),
  ];
  const isReadable = statements.reduce((size, { text }) => size + text.length, 0) <= LONGEST_PREMISE;
  const figures = isReadable ? matchFigures(claim, statements) : [];
  const datelines = figures.some(({ figure }) => figure.periods.length > 0)
    ? new Set(selections.flatMap(datelineOf))
    : [];
  const derived = figures.flatMap(({ derivation }) => derivation?.sentence ?? []);
  const premise = [...datelines, ...statements.map(({ text }) => text), ...derived].map(finished).join(' ');
  return { claim, selections, figures, premise, hypothesis: inSourceFigures(claim, figures) };
}
