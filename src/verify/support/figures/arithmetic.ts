import { inUnitOf, valueAgrees } from './agree.js';
import type { Figure, Quantity } from './figure.js';
import type { StatedFigure } from './stated.js';

/** A claimed figure worked out from two of the source's. */
export interface Derivation {
  operands: [StatedFigure, StatedFigure];
  /** The result as a sentence, for the judge to read beside the evidence. */
  sentence: string;
}

const RISE =
  /\b(?:r[io]se[ns]?|rising|gr[eo]w\w*|increas\w+|up|gain\w*|jump\w*|climb\w*|surg\w+|rais\w+|added|higher|more|larger|doubl\w+|tripl\w+|quadrupl\w+)\b/i;
const FALL =
  /\b(?:f[ae]ll\w*|drop\w*|declin\w+|decreas\w+|down|shr[aiu]nk\w*|reduc\w+|cut|los[ts]|lower|less|fewer|smaller)\b/i;
const GAP =
  /\b(?:differen\w+|gap|margin|chang\w+|than|by|later|earlier|after|before|for|lasted|spent|aged?|old|apart|took)\b/i;
const SUM = /\b(?:total\w*|combined|together|altogether|in all|overall|sum)\b/i;
const SHARE = /^ (?:of|were|was|are)\b/;
/** Beyond this many figures, some pair would give almost any result by chance. */
const MOST_OPERANDS = 12;

type Result = [value: number, sentence: string];

function amountOf(figure: StatedFigure): Quantity | undefined {
  const year = figure.periods[0]?.years;
  if (year && year[0] === year[1]) return { value: year[0], step: 1, unit: { dimension: 'year', factor: 1 } };
  const [quantity] = figure.quantities;
  return quantity && !quantity.ordinal && !figure.weak && ['exact', 'about'].includes(figure.bound)
    ? quantity
    : undefined;
}

/** Whether the source puts `a` before `b` in time, where it says: by "from", or by the years beside them. */
function comesFirst(a: StatedFigure, b: StatedFigure): boolean | undefined {
  if (a.context.has('from ') !== b.context.has('from ')) return a.context.has('from ');
  const yearOf = ({ context }: StatedFigure) =>
    [...context].filter(([term]) => /^(?:19|20)\d\d$/.test(term)).sort((x, y) => y[1] - x[1])[0]?.[0];
  const [first, second] = [yearOf(a), yearOf(b)];
  return a.header && first && second && first !== second ? first < second : undefined;
}

/** What the words around a claimed quantity allow it to be, for a smaller and a larger figure of the source. */
function results(claim: string, figure: Figure, claimed: Quantity, small: StatedFigure, large: StatedFigure): Result[] {
  const [low, larger] = [amountOf(small), amountOf(large)];
  if (!low || !larger || low.unit?.dimension !== larger.unit?.dimension) return [];
  const high = inUnitOf(low, larger) as number;
  if (high < low.value || (high === low.value && small.start >= large.start)) return [];
  // The "more" of "more than 40" is no sign of a rise.
  const near = `${claim.slice(Math.max(0, figure.start - 30), figure.start)}#${claim.slice(figure.end, figure.end + 20)}`;
  const order = comesFirst(small, large);
  const [rises, falls] = [RISE.test(near) && order !== false, FALL.test(near) && order !== true];
  const change = `That is ${rises ? 'an increase' : falls ? 'a decrease' : 'a difference'} of ${figure.text}.`;
  const dimension = claimed.unit?.dimension;
  if (low.unit?.dimension === 'year') {
    const span = inUnitOf(claimed, {
      value: high - low.value,
      step: 1,
      unit: { dimension: 'time', factor: 31_557_600 },
    });
    const isSpan = GAP.test(near) && (dimension === 'time' || /\bage/.test(near)) && span !== undefined;
    return isSpan ? [[span, `From ${small.text} to ${large.text} is ${figure.text}.`]] : [];
  }
  const found: Result[] = [];
  const unit = low.unit?.dimension === 'percent' ? { dimension: 'points', factor: 1 } : low.unit;
  const gap = inUnitOf(claimed, { ...low, unit, value: high - low.value });
  const sum = inUnitOf(claimed, { ...low, value: high + low.value });
  const isRelative = dimension === 'percent' || dimension === 'times';
  const isGap =
    rises ||
    falls ||
    (GAP.test(near) && !RISE.test(near) && !FALL.test(near) && /differen|gap|margin|\bby\b/.test(near));
  // "Rose to 20" names a level, not a change.
  const isLevel = /\b(?:to|from|at) $/.test(claim.slice(0, figure.start));
  if (gap !== undefined && isGap && !isRelative && !isLevel) found.push([gap, change]);
  if (sum !== undefined && SUM.test(claim) && (!isRelative || low.unit))
    found.push([sum, `That is a total of ${figure.text}.`]);
  if (dimension === 'times') found.push([high / low.value, `From ${small.text} to ${large.text} is ${figure.text}.`]);
  if (dimension === 'percent' && !isLevel) {
    if (rises) found.push([(high / low.value - 1) * 100, change]);
    else if (falls) found.push([(1 - low.value / high) * 100, change]);
    if (SHARE.test(claim.slice(figure.end)) && low.unit?.dimension !== 'percent')
      found.push([(low.value / high) * 100, `That is ${figure.text}.`]);
  }
  return found;
}

/** Finds a difference, sum, share, multiple or percentage change of two neighbouring figures that gives the claim's. */
export function derive(claim: string, figure: Figure, stated: StatedFigure[]): Derivation | undefined {
  const [claimed] = figure.quantities;
  if (!claimed || claimed.ordinal || figure.periods.length > 0) return undefined;
  const operands = stated.filter(amountOf).slice(0, MOST_OPERANDS);
  for (const small of operands) {
    for (const large of operands) {
      if (small === large || Math.abs(small.statement - large.statement) > 1) continue;
      for (const [value, sentence] of results(claim, figure, claimed, small, large)) {
        // A limit is met by too many results, unless the result is close to it.
        const isClose = Math.abs(value - claimed.value) <= 0.25 * Math.abs(claimed.value);
        if (isClose && valueAgrees(claimed, figure.bound, value)) return { operands: [small, large], sentence };
      }
    }
  }
  return undefined;
}
