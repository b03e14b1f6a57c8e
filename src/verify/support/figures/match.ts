import { NEGATION } from '../words.js';
import { agrees, areAlike, areOpposite, inUnitOf } from './agree.js';
import { type Derivation, derive } from './arithmetic.js';
import type { PlacedFigure } from './figure.js';
import { figuresIn } from './read.js';
import { placeFigures, type StatedFigure, type Statement, statedFigures } from './stated.js';

/** What became of one figure of a claim. With neither `source` nor `derivation`, it is unmatched. */
export interface FigureMatch {
  figure: PlacedFigure;
  /** The figure of the source that bears it out. */
  source?: StatedFigure;
  /** Set where the limit itself is what is claimed, so that the source's figure cannot stand in for it. */
  isLiteral?: boolean;
  derivation?: Derivation;
  /** What the source has in its place. */
  rival?: StatedFigure;
  /** Whether the rival is plainly a figure of the same thing, and not only of the same kind. */
  isReplaced?: boolean;
  /** Where the source has this value, though for something else. */
  elsewhere?: StatedFigure;
}

const isLimit = ({ bound }: PlacedFigure) => bound !== 'exact' && bound !== 'about';

/** How strongly the words around two figures say that they are figures of the same thing. */
function fit(claim: PlacedFigure, source: StatedFigure): number {
  let sum = 0;
  for (const [term, weight] of claim.context) sum += weight * (source.context.get(term) ?? 0);
  const [claimed, stated] = [claim.quantities[0], source.quantities[0]];
  if (!claimed || !stated || claim.periods.length > 0) return sum;
  if (claimed.noun && claimed.noun === stated.noun) sum += 0.5;
  if (!isLimit(claim)) return sum;
  // A writer sets a limit close to the figure that it describes.
  const ratio = Math.abs((inUnitOf(claimed, stated) ?? 0) / claimed.value) || 0;
  return sum + 2 * Math.min(ratio, 1 / ratio) ** 4;
}

function bestFit(figure: PlacedFigure, candidates: StatedFigure[]): StatedFigure | undefined {
  let best: StatedFigure | undefined;
  for (const candidate of candidates) if (!best || fit(figure, candidate) > fit(figure, best)) best = candidate;
  return best;
}

/** In prose, a rival must fit this much better than a figure of the right value, since nearness is a rough guide. */
const PROSE_MARGIN = 0.7;
/** A rival that fits this well is the source's own word on the matter. */
const SAME_PLACE = 0.9;

function displaces(figure: PlacedFigure, rival: StatedFigure, source: StatedFigure): boolean {
  const [theirs, ours] = [fit(figure, rival), fit(figure, source)];
  if (rival.header !== undefined && source.header !== undefined) return theirs > ours + 0.1;
  // Some figure or other meets almost any limit, so the one that fits best must.
  if (isLimit(figure) && figure.periods.length === 0) return theirs > ours;
  return !rival.weak && rival.statement === source.statement && theirs > 1.5 * ours + PROSE_MARGIN;
}

const RULE =
  /\b(?:must|should|shall|needs?|requir\w+|minimum|maximum|limit\w*|allow\w*|permit\w*|eligible|qualif\w+|deadline|only|if|up to|may|can)\b/;

/**
 * Whether a limit must be the source's own. A count of 600 is "over 500", but a rule that says 600 is not a rule that
 * says 500, and "not over 500" turns the limit around.
 */
function isLiteralLimit(claim: string, figure: PlacedFigure): boolean {
  const clause = claim
    .slice(Math.max(0, figure.start - 60), figure.start)
    .split(/[,;]| (?:and|but) /)
    .at(-1) as string;
  return (
    isLimit(figure) &&
    figure.bound !== 'nearly' &&
    (NEGATION.test(clause) || RULE.test(claim.toLowerCase().replace(/may(?= \d)/g, '')))
  );
}

/** Matches each figure of a claim with the evidence, by value and by what it is a figure of. */
export function matchFigures(claim: string, evidence: Statement[]): FigureMatch[] {
  const figures = placeFigures(claim, figuresIn(claim));
  if (figures.length === 0) return [];
  const stated = statedFigures(evidence);
  const literal = figures.map((figure) => isLiteralLimit(claim, figure));
  const bearsOut = (source: StatedFigure, index: number) => {
    const figure = figures[index] as PlacedFigure;
    const turnsAround = !NEGATION.test(claim) && areOpposite(figure.bound, source.bound);
    return literal[index] ? agrees({ ...figure, bound: 'exact' }, source) && !turnsAround : agrees(figure, source);
  };
  const sources = figures.map((figure, index) =>
    bestFit(
      figure,
      stated.filter((source) => bearsOut(source, index)),
    ),
  );
  return figures.flatMap((figure, index): FigureMatch[] => {
    const source = sources[index];
    // Another figure of the claim may have the better right to a rival.
    const isTaken = (rival: StatedFigure) => {
      const allowance = source && rival.header === undefined ? 0.5 : 0;
      const owners = sources.includes(rival) ? figures.filter((_, at) => at !== index && sources[at] === rival) : [];
      return owners.some((other) => fit(other, rival) >= fit(figure, rival) - allowance);
    };
    const rival = bestFit(
      figure,
      stated.filter(
        (other) =>
          areAlike(figure, other) &&
          !bearsOut(other, index) &&
          !isTaken(other) &&
          !(other.weak && !figure.weak && fit(figure, other) < SAME_PLACE),
      ),
    );
    if (source && !(rival && displaces(figure, rival, source))) return [{ figure, source, isLiteral: literal[index] }];
    const isReplaced = rival !== undefined && (figure.code !== undefined || fit(figure, rival) >= SAME_PLACE);
    if (figure.weak && !isReplaced) return [];
    const ranked = stated.map((other) => ({ other, fit: fit(figure, other) })).sort((a, b) => b.fit - a.fit);
    const derivation = derive(
      claim,
      figure,
      ranked.map(({ other }) => other),
    );
    // A source that gives the figure itself is not overruled by arithmetic on other figures.
    const stands = derivation && (!isReplaced || derivation.operands.includes(rival));
    return [stands ? { figure, derivation } : { figure, rival, isReplaced, elsewhere: source }];
  });
}

export const isUnmatched = ({ source, derivation }: FigureMatch): boolean => !source && !derivation;
