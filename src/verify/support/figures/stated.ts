import { termsOf, type Word, wordsIn } from '../words.js';
import { relativeDatesIn } from './dates.js';
import type { Figure, PlacedFigure, Quantity } from './figure.js';
import { SCALES, scaledBy } from './numerals.js';
import { figuresIn } from './read.js';
import { pairRespectively } from './respectively.js';
import { currencyAtEnd, type Unit, unitAtStart } from './units.js';

/** A sentence of the evidence, or the reading of a table row. */
export interface Statement {
  text: string;
  isRow?: boolean;
  /** The ISO date on which its source was published. */
  published?: string | null;
}

export interface StatedFigure extends PlacedFigure {
  /** The index of its statement. */
  statement: number;
  /** For a table cell: its column's header. */
  header?: string;
  /** For a table cell: the scale that the table gives, such as "thousands". */
  scale?: string;
}

const REACH = 8;
const LEAD_IN = /^(?:from|to)$/i;

/** Words past one of these are likely to be about another figure. */
const NEW_CLAUSE = /^(?:and|but|while|whereas|versus|vs|compared|against)$/i;

function withContext(figure: Figure, words: Word[]): PlacedFigure {
  const context = new Map<string, number>();
  const before = words.findLastIndex(({ end }) => end <= figure.start);
  const after = words.findLastIndex(({ start }) => start < figure.end) + 1;
  for (const [from, step] of [
    [before, -1],
    [after, 1],
  ] as const) {
    let share = 1;
    for (let distance = 1; distance <= REACH; distance++) {
      const { text = '', term = '' } = words[from + step * (distance - 1)] ?? {};
      if (NEW_CLAUSE.test(text)) share /= 2;
      if (term) context.set(term, Math.max(context.get(term) ?? 0, share / Math.sqrt(distance)));
    }
  }
  // The space keeps it apart from any term.
  const leadIn = words[before]?.text ?? '';
  if (LEAD_IN.test(leadIn)) context.set(`${leadIn.toLowerCase()} `, 1.4);
  return { ...figure, context };
}

/** The figures of a sentence, each with its context. */
export function placeFigures(text: string, figures: Figure[]): PlacedFigure[] {
  const words = figures.length > 0 ? wordsIn(text) : [];
  return pairRespectively(
    text,
    figures.map((figure) => withContext(figure, words)),
  );
}

const TABLE_SCALE =
  /(?:\bin |\(|, |\p{Sc} ?|\b[A-Z]{3} )(thousand|million|billion|trillion|lakh|crore)s?\b|(?:\p{Sc}|\b(?:USD|EUR|GBP)|\() ?(['’]?000s?|k|mn?|bn?)\b/iu;
const SHORT_SCALES: Record<string, string> = { k: 'thousand', m: 'million', b: 'billion' };

function scaleIn(label: string): string | undefined {
  const [, word, short] = TABLE_SCALE.exec(label) ?? [];
  return word?.toLowerCase() ?? (short && (SHORT_SCALES[short[0]?.toLowerCase() ?? ''] ?? 'thousand'));
}

function unitIn(label: string): Unit | undefined {
  const currency = /\p{Sc}|\b(?:USD|EUR|GBP|JPY|CHF|INR)\b/u.exec(label);
  if (currency) return currencyAtEnd(label.slice(0, currency.index + currency[0].length))?.units[0];
  const named = /%|(?<=\(|\bin |\bof |, )[^()\d,;:]{1,24}(?=\)|\.? ?$)/.exec(label)?.[0].replace(/^.*\b(?:in|of) /, '');
  const match = named ? unitAtStart(named) : undefined;
  return match && match.length >= (named as string).replace(/\.? ?$/, '').length ? match.units[0] : undefined;
}

/** The cells of a reading, `Caption. Header: cell; Header: cell`, with the scale and the unit that their labels give. */
function cellsOf(reading: string, figures: Figure[]): Omit<StatedFigure, 'statement'>[] {
  const firstEnd = reading.indexOf('; ');
  const lead = reading.slice(0, firstEnd < 0 ? reading.lastIndexOf(': ') + 1 : firstEnd);
  const captionEnd = lead.lastIndexOf('. ') + 1;
  const [caption, rowName] = [lead.slice(0, captionEnd), lead.slice(captionEnd)];
  return figures.map((figure) => {
    const cellStart = Math.max(captionEnd, reading.lastIndexOf('; ', figure.start) + 1);
    const colon = reading.lastIndexOf(': ', figure.start);
    const header = colon >= cellStart ? reading.slice(cellStart, colon).trim() : undefined;
    const isValue = figure.start >= captionEnd && !/^[^;]*: /.test(reading.slice(figure.end, figure.end + 300));
    if (!isValue) return { ...figure, context: new Map() };
    const context = new Map([...termsOf(`${rowName} ${header ?? ''}`)].map((term) => [term, 1]));
    const labels = [header ?? '', rowName, caption];
    const scale = /\bper (?:share|capita|unit)|\bEPS\b|%|percent/i.test(`${header} ${rowName}`)
      ? undefined
      : labels.map(scaleIn).find(Boolean);
    const unit = labels.map(unitIn).find(Boolean);
    const isScaled = (quantity: Quantity) => scale && !quantity.scaled && quantity.unit?.dimension !== 'percent';
    // Accounts put a loss in brackets.
    const bracketed =
      /\(\p{Sc}?$/u.test(reading.slice(Math.max(0, figure.start - 2), figure.start)) && reading[figure.end] === ')';
    const quantities = figure.quantities
      .map((quantity) => ({
        ...(isScaled(quantity) ? scaledBy(quantity, SCALES[scale as string] as number) : quantity),
        unit: quantity.unit ?? unit,
      }))
      .flatMap((quantity) => (bracketed ? [quantity, { ...quantity, value: -quantity.value }] : [quantity]));
    return {
      ...figure,
      quantities,
      context,
      header: header ?? '',
      scale: figure.quantities.some(isScaled) ? `${scale}s` : undefined,
    };
  });
}

/** A date with no year may belong to the year of publication, or to one that the evidence names. */
function withYears(figure: StatedFigure, years: number[]): StatedFigure {
  const yearless = figure.periods.filter(({ days, years }) => days && !years);
  const dated = yearless.flatMap(({ days }) =>
    years.map((year) => ({ days, years: [year, year] as [number, number] })),
  );
  return dated.length > 0 ? { ...figure, periods: [...figure.periods, ...dated] } : figure;
}

/** The figures that the evidence states. */
export function statedFigures(statements: Statement[]): StatedFigure[] {
  const figures = statements.flatMap(({ text, isRow, published }, statement): StatedFigure[] => {
    const found = [...figuresIn(text), ...(published ? relativeDatesIn(text, published) : [])];
    if (isRow) return cellsOf(text, found).map((cell) => ({ ...cell, statement }));
    return placeFigures(text, found).map((figure) => ({ ...figure, statement }));
  });
  const named = figures.flatMap(({ periods }) =>
    periods.flatMap(({ years }) => (years && years[0] === years[1] ? [years[0]] : [])),
  );
  const published = statements.map(({ published }) => Number.parseInt(published ?? '', 10)).filter(Boolean);
  const years = [...new Set([...named, ...published])].slice(0, 20);
  return figures.map((figure) => withYears(figure, years));
}
