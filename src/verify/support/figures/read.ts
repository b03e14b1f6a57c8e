import { datesIn, withDateBound } from './dates.js';
import { type Figure, figureAt } from './figure.js';
import { quantitiesIn } from './quantities.js';

/** Digits that state nothing: addresses, footnote marks, and the number of a list item. */
const NOT_FIGURES = /\bhttps?:\/\/\S+|\[\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\]|^\s{0,8}\d{1,2}[.)](?= )/g;
const CLOCK = /(?<![\d:.])(?:(\d\d?)(?:[:.]([0-5]\d))? ?([ap])(?:m\b|\.m\b\.?)|(\d\d?):([0-5]\d)(?![\d:]))/gi;
/** A name with digits in it, such as "B-52", "H1N1" or "v2.3". A currency's code or a leading word makes no name. */
const NAME =
  /(?<![\p{L}\d])(?!(?:USD|EUR|GBP|JPY|CHF|INR|Rs)\d)(?:\p{Lu}{1,8}-|[A-Za-z]{1,4})\d[A-Za-z\d]{0,20}(?:\.\d+){0,4}/gu;
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];

/** The same length as the text, so that offsets hold. */
function withAsciiDigits(text: string): string {
  return text.replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    const value = ZEROS.map((zero) => digit.charCodeAt(0) - zero).find((offset) => offset >= 0 && offset <= 9);
    return value === undefined ? digit : `${value}`;
  });
}

const blank = (written: string) => '#'.repeat(written.length);

function asYear(text: string, figure: Figure): Figure {
  const [, hedge, digits] = /^(\D*?) ?(1\d{3}|2[01]\d\d)$/.exec(figure.text) ?? [];
  const isLimit = !['exact', 'about', 'atMost'].includes(figure.bound);
  if (!digits || isLimit || (hedge && figure.bound === 'exact')) return figure;
  return withDateBound(text, { ...figure, periods: [{ years: [Number(digits), Number(digits)] }] });
}

/** Every figure of a text, in order. */
export function figuresIn(written: string): Figure[] {
  const text = withAsciiDigits(written).replace(/\s/g, ' ');
  const { dates, rest } = datesIn(text.replace(NOT_FIGURES, blank));
  const codes: Figure[] = [];
  const numbers = rest
    .replace(CLOCK, (time, hour12, minutes12, half, hour, minutes, start) => {
      const hours = half ? (Number(hour12) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
      codes.push(figureAt(text, start, start + time.length, { code: `${hours}:${minutes12 ?? minutes ?? '00'}` }));
      return blank(time);
    })
    .replace(NAME, (name, start) => {
      codes.push(figureAt(text, start, start + name.length, { code: name.replace('-', '').toLowerCase(), weak: true }));
      return blank(name);
    });
  const quantities = quantitiesIn(numbers).map((figure) => asYear(text, figure));
  return [...dates, ...codes, ...quantities].sort((a, b) => a.start - b.start);
}
