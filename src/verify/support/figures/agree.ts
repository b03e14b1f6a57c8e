import type { Bound, Figure, Period, Quantity } from './figure.js';
import { isMoney } from './units.js';

/** Rounding may move a value by this share at most: "2 million" is no fair report of 2.4 million. */
const ROUNDING = 0.05;
/** How far "about" and "nearly" may stretch a round figure. */
const HEDGE = 0.1;

const same = (a: number, b: number) => Math.abs(a - b) <= 1e-9 * Math.max(Math.abs(a), Math.abs(b));
const isLower = (bound: Bound) => bound === 'over' || bound === 'atLeast';
const isUpper = (bound: Bound) => bound === 'under' || bound === 'atMost' || bound === 'nearly';

export const areOpposite = (a: Bound, b: Bound): boolean => (isLower(a) && isUpper(b)) || (isUpper(a) && isLower(b));

/** The source's value in the claim's unit, unless the two measure different things. */
export function inUnitOf(claimed: Quantity, stated: Quantity): number | undefined {
  const [to, from] = [claimed.unit, stated.unit];
  if (to && from) {
    if (to.dimension !== from.dimension) return undefined;
    return (stated.value * from.factor + (from.offset ?? 0) - (to.offset ?? 0)) / to.factor;
  }
  // A bare figure may stand for one with a unit, as in "aged 14"; one that counts something else may not.
  const [unit, bare] = to ? [to, stated] : [from, claimed];
  const isPoints = unit?.dimension === 'points' && bare.noun === 'point';
  const isDegrees = unit?.dimension === 'temperature' && bare.noun === 'degre';
  const fits = !unit || isPoints || isDegrees || (!bare.ordinal && !bare.noun) || (unit.dimension === 'time' && !to);
  return fits && !(isMoney(unit) && bare.ordinal) ? stated.value : undefined;
}

/** The step of a figure if its closing zeros are only padding. */
function coarsestStep({ value, step }: Quantity): number {
  let coarse = step;
  while (value !== 0 && same(Math.round(value / (coarse * 10)) * coarse * 10, value)) coarse *= 10;
  return coarse;
}

function roundsTo(value: number, claimed: Quantity, step: number, limit: number): boolean {
  const gap = Math.abs(value - claimed.value);
  return gap <= (step / 2) * (1 + 1e-9) && gap <= limit * Math.abs(value);
}

/** Whether a value, in the claim's unit and under the source's own bound, bears out a claimed quantity. */
export function valueAgrees(claimed: Quantity, bound: Bound, value: number, stated: Bound = 'exact'): boolean {
  const equal = same(value, claimed.value);
  const coarse = coarsestStep(claimed);
  const above = value > claimed.value && !equal;
  const below = value < claimed.value && !equal;
  // A small limit in the source usually marks off a group, and "people over 70" are not "people over 65".
  const areLimits = [bound, stated].every((one) => one !== 'nearly' && (isLower(one) || isUpper(one)));
  if (areLimits && !equal && Math.abs(value) < 100) return false;
  switch (bound) {
    case 'over':
      return equal ? isLower(stated) : above && (!isUpper(stated) || stated === 'nearly');
    case 'atLeast':
      return !below && (!isUpper(stated) || (above && stated === 'nearly'));
    case 'under':
      return equal ? isUpper(stated) : below && !isLower(stated);
    case 'atMost':
      return !above && !isLower(stated);
    case 'nearly':
      return equal ? !isLower(stated) : below && roundsTo(value, claimed, 2 * coarse, HEDGE);
    case 'about':
      return (
        equal ||
        roundsTo(value, claimed, coarse, HEDGE) ||
        (coarse > claimed.step && roundsTo(value, claimed, 2 * coarse, ROUNDING))
      );
    case 'exact': {
      // "47,000" is a rounded 47,225, but "300" is not taken for 312, nor "50,000" for 52,000.
      const step =
        Math.abs(claimed.value) >= 10_000 && !claimed.scaled
          ? Math.min(coarse, 10 ** Math.floor(Math.log10(Math.abs(claimed.value)) - 1))
          : claimed.step;
      return equal || roundsTo(value, claimed, Math.max(step, claimed.step), ROUNDING);
    }
  }
}

function quantityAgrees(claim: Figure, claimed: Quantity, source: Figure, stated: Quantity): boolean {
  const value = inUnitOf(claimed, stated);
  if (value === undefined) return false;
  const isLimit = isLower(claim.bound) || isUpper(claim.bound);
  // Any number is above or below some other: a limit needs a figure of its own kind.
  const ofItsKind = !claimed.unit === !stated.unit && !stated.ordinal && source.periods.length === 0;
  if (isLimit && !ofItsKind && !same(value, claimed.value)) return false;
  if (valueAgrees(claimed, claim.bound, value, source.bound)) return true;
  // Converted figures are rounded without saying so: "10 miles" for 16 km, "100 feet" for 30 m.
  const converted =
    claimed.unit && stated.unit && !Number.isInteger(Math.log10(claimed.unit.factor / stated.unit.factor));
  return Boolean(converted) && claim.bound === 'exact' && roundsTo(value, claimed, coarsestStep(claimed), 0.02);
}

const WHOLE_YEAR = [101, 1231] as const;

function periodAgrees(claimed: Period, bound: Bound, stated: Period, statedBound: Bound): boolean {
  if (claimed.weekday !== undefined) {
    const [year, day] = [stated.years?.[0], stated.days?.[0]];
    if (!year || !day || day !== stated.days?.[1]) return claimed.weekday === stated.weekday;
    return new Date(Date.UTC(year, Math.floor(day / 100) - 1, day % 100)).getUTCDay() === claimed.weekday;
  }
  if (claimed.years ? !stated.years : !stated.days) return false;
  const edge = ({ years, days }: Period, side: 0 | 1) =>
    (claimed.years ? (years?.[side] ?? 0) * 10_000 : 0) + (days ?? WHOLE_YEAR)[side];
  const within = edge(stated, 0) >= edge(claimed, 0) && edge(stated, 1) <= edge(claimed, 1);
  if (bound !== 'over' && bound !== 'under') return within;
  if (within) return statedBound === bound;
  if (statedBound !== 'exact') return false;
  return bound === 'over' ? edge(stated, 0) > edge(claimed, 1) : edge(stated, 1) < edge(claimed, 0);
}

/** Whether a figure of the source bears out a figure of the claim, by value alone. */
export function agrees(claim: Figure, source: Figure): boolean {
  if (claim.code) return claim.code.replace(/^v/, '') === (source.code ?? source.text).replace(/^v/, '');
  if (claim.periods.length > 0 && source.periods.length > 0) {
    return claim.periods.some((claimed) =>
      source.periods.some((stated) => periodAgrees(claimed, claim.bound, stated, source.bound)),
    );
  }
  // "Formula 1" and "Apollo 11" may be written as one word.
  if (source.code) return /^\d/.test(claim.text) && source.code.replace(/^\D+/, '') === claim.text;
  const isYear = claim.periods.length > 0 || source.periods.length > 0;
  return claim.quantities.some((claimed) =>
    source.quantities.some((stated) =>
      isYear && claim.bound === 'exact'
        ? inUnitOf(claimed, stated) === claimed.value
        : quantityAgrees(claim, claimed, source, stated),
    ),
  );
}

/** Whether two figures are of a kind that could stand in each other's place. */
export function areAlike(claim: Figure, source: Figure): boolean {
  const shape = ({ code }: Figure) => code?.replace(/^v(?=\d)/, '').replace(/[\d.]+/g, '#');
  if (claim.code || source.code) return shape(claim) === shape(source);
  const [claimed, stated] = [claim.periods[0], source.periods[0]];
  if (claimed || stated)
    return Boolean(
      (claimed?.years && stated?.years) ||
        (claimed?.days && stated?.days) ||
        (claimed?.weekday !== undefined && stated?.weekday !== undefined),
    );
  return claim.quantities.some((a) =>
    source.quantities.some((b) => !a.ordinal === !b.ordinal && a.unit?.dimension === b.unit?.dimension),
  );
}
