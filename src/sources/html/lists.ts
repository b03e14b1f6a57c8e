import type { Attributes } from './events.js';

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

function roman(number: number): string {
  const [letters, worth] = ROMAN.find(([, worth]) => worth <= number) ?? [];
  return worth ? letters + roman(number - worth) : '';
}

const alphabetic = (number: number): string =>
  number > 0 ? alphabetic(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26)) : '';

/** A number that a style cannot write is shown in figures. An unknown style, such as `none`, gives no marker. */
function markerOf(number: number, style: string): string | undefined {
  if (style === 'decimal') return `${number}.`;
  const [, size, system] = /^(lower|upper)-(alpha|latin|roman)$/.exec(style) ?? [];
  if (!system) return undefined;
  const letters = (system === 'roman' ? number < 4000 && roman(number) : alphabetic(number)) || number;
  return size === 'upper' ? `${letters}.`.toUpperCase() : `${letters}.`;
}

const TYPES = new Map(
  Object.entries({ 1: 'decimal', a: 'lower-alpha', A: 'upper-alpha', i: 'lower-roman', I: 'upper-roman' }),
);
const LIST_STYLE = /list-style(?:-type)?\s*:\s*(?:(?:inside|outside)\s+)?([^\s;!]+)/i;
const NO_ITEM = /display\s*:(?!\s*list-item)/i;

const styleOf = ({ style = '', type = '' }: Attributes) =>
  LIST_STYLE.exec(style)?.[1]?.toLowerCase() ?? TYPES.get(type);

function integer(written = ''): number | undefined {
  const value = Number.parseInt(written, 10);
  return Math.abs(value) < 2 ** 31 ? value : undefined;
}

/** Numbers the items of an `<ol>` as a browser does. */
export class OrderedList {
  /** The items so far. */
  length = 0;
  readonly #style: string;
  readonly #step: number;
  /** Undefined where it cannot be known. No number is better than a wrong one. */
  #next: number | undefined;

  /** A reversed list with no `start` counts down from `total`, which is known only once it has been read. */
  constructor(attributes: Attributes, total?: number) {
    const reversed = attributes.reversed !== undefined;
    this.#style = styleOf(attributes) ?? 'decimal';
    this.#step = reversed ? -1 : 1;
    this.#next = integer(attributes.start) ?? (reversed ? total : 1);
  }

  /** The marker of the next item. `unseen` says that something hides the item. */
  item(attributes: Attributes, unseen: boolean): string | undefined {
    if (attributes.hidden !== undefined || NO_ITEM.test(attributes.style ?? '')) return undefined;
    this.length++;
    // Some ways to hide an item take its number with it, and some do not.
    const number = unseen ? undefined : (integer(attributes.value) ?? this.#next);
    this.#next = number === undefined ? undefined : number + this.#step;
    return number === undefined ? undefined : markerOf(number, styleOf(attributes) ?? this.#style);
  }
}
