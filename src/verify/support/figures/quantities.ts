import { FUNCTION_WORDS, stem } from '../words.js';
import { type Bound, type Figure, figureAt, type Quantity } from './figure.js';
import { type Numeral, numeralsIn, scaleAtStart, scaledBy } from './numerals.js';
import { currencyAtEnd, isMoney, type Unit, unitAtStart } from './units.js';

const MORE = '(?:more|greater|higher|larger|bigger|longer|older|taller) than';
const LESS = '(?:less|fewer|lower|smaller|shorter|younger) than';
const BOUNDS_BEFORE = Object.entries({
  atMost: `(?:no|not) ${MORE}|not exceed(?:ing)?|at most|up to|(?:a )?maximum of|≤|<=`,
  atLeast: `(?:no|not) ${LESS}|at least|(?:a )?minimum of|≥|>=`,
  nearly: 'nearly|almost|just (?:under|below|short of|shy of)',
  over: `${MORE}|over|above|in excess of|upwards of|exceed(?:s|ed|ing)?|surpass(?:es|ed|ing)?|>`,
  under: `${LESS}|under|below|<`,
  about: String.raw`about|around|approximately|approx\.?|roughly|some|an estimated|circa|ca?\.|close to|near|[~≈]`,
}).map(([bound, words]) => [bound as Bound, new RegExp(`(?<![a-z])(?:${words}) ?$`, 'i')] as const);
const BOUND_AFTER =
  /^(?:(\+(?! ?\d)|-plus| (?:or|and) (?:more|over|above|higher|older)\b(?! than| \d))| (?:or|and) (?:less|fewer|under|below|lower|younger)\b(?! than| \d))/;
const RANGE = /^ ?(?:[-–—]|to|and|or) ?$/;
const LETTER_SCALES: Record<string, number> = { k: 1e3, m: 1e6, mm: 1e6, b: 1e9, t: 1e12 };
const PERCENT: Unit = { dimension: 'percent', factor: 1 };
const TIMES: Unit = { dimension: 'times', factor: 1 };

function nounAt(text: string, at: number): string | undefined {
  const word = /^[ -](\p{L}{2,30})/u.exec(text.slice(at, at + 32))?.[1];
  return word && !FUNCTION_WORDS.has(word.toLowerCase()) ? stem(word) : undefined;
}

/** A numeral with its sign, scale and unit. `scale` is the one that was written, for a range to share. */
function readQuantity(text: string, numeral: Numeral): Figure & { scale?: number } {
  let { start, end } = numeral;
  const before = () => text.slice(Math.max(0, start - 12), start);
  const after = () => text.slice(end, end + 32);
  let quantity: Quantity = {
    value: numeral.value,
    step: numeral.step,
    scaled: numeral.scaled,
    ordinal: numeral.ordinal,
  };
  const takeSign = () => {
    // A hyphen after a figure makes a range, and after a letter a name.
    const sign = /(?:(?<=^|[\s(:=|\p{Sc}])(?<![\d%] )[-−–]|\bminus |\bnegative )$/u.exec(before());
    if (sign) [start, quantity.value] = [start - sign[0].length, -quantity.value];
  };
  takeSign();
  const currency = currencyAtEnd(before());
  start -= currency?.length ?? 0;
  if (currency) takeSign();
  const readings: Quantity[] = [];
  const letter = (currency ? /^ ?(mm|[kmbt])\b/i : /^([kKMBm])\b(?![/²³])/).exec(after());
  const scale =
    scaleAtStart(after()) ??
    (letter && { scale: LETTER_SCALES[letter[1]?.toLowerCase() ?? ''] as number, length: letter[0].length });
  // "5m" is five metres or five million.
  if (letter?.[0] === 'm' && !currency) readings.push({ ...quantity, unit: unitAtStart('m')?.units[0] });
  if (scale) [quantity, end] = [scaledBy(quantity, scale.scale), end + scale.length];
  const written = numeral.ordinal || numeral.kind === 'multiple' ? undefined : unitAtStart(after());
  const unit = currency && !isMoney(written?.units[0]) ? undefined : written;
  end += unit?.length ?? 0;
  const units = (unit ?? currency)?.units ?? (numeral.kind === 'multiple' ? [TIMES] : undefined);
  if (units) readings.push(...units.map((one) => ({ ...quantity, unit: one })));
  else if (numeral.kind === 'share' && !scale) readings.push({ value: quantity.value * 100, step: 1, unit: PERCENT });
  else readings.push({ ...quantity, noun: nounAt(text, end) });
  // "The two countries" only points back, and "The Fifth Element" is a name.
  const isPhrase = /\b(?:the|other|these) two$|[\p{L},] \p{Lu}\p{Ll}+$/u.test(text.slice(Math.max(0, start - 8), end));
  const weak = (numeral.weak || isPhrase) && !units && !scale;
  return { ...figureAt(text, start, end, { quantities: readings, weak }), scale: scale?.scale };
}

/** In "5 to 10 million tonnes" the first figure takes the scale and unit of the second; in "$5–10" the reverse. */
function shareAcrossRange(low: Figure, high: Figure & { scale?: number }): void {
  const [first, second] = [low.quantities[0], high.quantities[0]];
  if (
    !first ||
    !second ||
    first.ordinal ||
    (/^(?:19|20)\d\d$/.test(low.text) && first.value > second.value / (high.scale ?? 1))
  )
    return;
  if (isMoney(first.unit) && !second.unit && !second.noun) second.unit = first.unit;
  if (first.unit && first.unit !== second.unit) return;
  const scale = high.scale && !first.scaled && first.value * high.scale <= second.value ? high.scale : undefined;
  const shared = { ...(scale ? scaledBy(first, scale) : first), unit: second.unit, noun: second.noun };
  low.quantities = /^(?:19|20)\d\d$/.test(low.text) ? [first, shared] : [shared];
}

function withBound(text: string, figure: Figure): Figure {
  const before = text.slice(Math.max(0, figure.start - 24), figure.start);
  for (const [bound, pattern] of BOUNDS_BEFORE) {
    const words = pattern.exec(before)?.[0];
    if (!words) continue;
    // "Over three years" more often names the period than a lower limit, and "up to 12 from 10" a rise.
    const isPeriod =
      /^over/i.test(words) &&
      figure.quantities[0]?.unit?.dimension === 'time' &&
      !/\b(?:for|of|is|was|just|well|took|lasted) over $/.test(before);
    const isRise = /\b(?:went|goes|gone|going|moved|rose|climbed|shot) up to $/.test(before);
    if (isPeriod || isRise) break;
    return figureAt(text, figure.start - words.length, figure.end, {
      quantities: figure.quantities,
      weak: figure.weak,
      bound,
    });
  }
  const suffix = BOUND_AFTER.exec(text.slice(figure.end, figure.end + 24));
  if (!suffix) return figure;
  const bound = suffix[1] ? 'atLeast' : 'atMost';
  return figureAt(text, figure.start, figure.end + suffix[0].length, {
    quantities: figure.quantities,
    weak: figure.weak,
    bound,
  });
}

/** The quantities of a text. Digits that make no number come back as a code. */
export function quantitiesIn(text: string): Figure[] {
  const figures: Figure[] = [];
  for (const numeral of numeralsIn(text)) {
    const previous = figures.at(-1);
    if (previous && numeral.start < previous.end) continue;
    if (Number.isNaN(numeral.value)) {
      figures.push(figureAt(text, numeral.start, numeral.end, { code: text.slice(numeral.start, numeral.end) }));
      continue;
    }
    const figure = readQuantity(text, numeral);
    if (previous && RANGE.test(text.slice(previous.end, figure.start))) shareAcrossRange(previous, figure);
    figures.push(figure);
  }
  return figures.map((figure) => (figure.code ? figure : withBound(text, figure)));
}
