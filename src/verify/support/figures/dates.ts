import { type Bound, type Figure, figureAt, type Period } from './figure.js';
import { ORDINALS } from './numerals.js';

export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

const spellings = MONTHS.flatMap((name) => [
  name,
  name.toUpperCase(),
  String.raw`${name.slice(0, 3)}\.?`,
  name.slice(0, 3).toUpperCase(),
]);
const MONTH = String.raw`(?<month>${spellings.join('|')}|Sept\.?)(?![A-Za-z])`;
const day = (name: string) =>
  String.raw`(?<${name}>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?![A-Za-z\d%]|[.,:]\d{1,3}\b)`;
const YEAR = String.raw`(?<year>1\d{3}|2[01]\d\d)(?![\d%]|[.,]\d)`;
const THEN_YEAR = `(?:(?: ?,| of)? ?${YEAR})?`;
const THROUGH = ' ?(?:[-–—]|to|and|through) ?';
const NTH = String.raw`(?<nth>\d\d?(?:st|nd|rd|th)|(?:[Tt]wenty-)?(?:${[...ORDINALS.keys()].map((word) => `[${word[0]}${word[0]?.toUpperCase()}]${word.slice(1)}`).join('|')}))`;

type Found = Record<string, string | undefined>;

const yearsOf = (year?: string | number): Period['years'] =>
  year === undefined ? undefined : [Number(year), Number(year)];
const monthOf = (name = '') =>
  MONTHS.findIndex((month) => month.slice(0, 3).toLowerCase() === name.slice(0, 3).toLowerCase()) + 1;
const months = (first: number, last: number, year?: string): Period => ({
  years: yearsOf(year),
  days: [first * 100 + 1, last * 100 + 31],
});

function dayOf(
  year: string | number | undefined,
  month: string | number | undefined,
  date?: string | number,
): Period[] {
  const value = Number(month) * 100 + Number(date);
  return Number(month) <= 12 && Number(date) <= 31 ? [{ years: yearsOf(year), days: [value, value] }] : [];
}

function nthOf(nth = ''): number {
  const word = nth.toLowerCase();
  return (
    Number.parseInt(word, 10) ||
    (word.startsWith('twenty-') ? 20 : 0) + (ORDINALS.get(word.replace('twenty-', '')) as number)
  );
}

const namedDays = ({ year, month, first, last }: Found) =>
  [first, last].filter(Boolean).map((date) => dayOf(year, monthOf(month), date));

function partOfYear(nth: number, length: number, year?: string): Period[][] {
  return nth * length > 12 ? [] : [[months((nth - 1) * length + 1, nth * length, year)]];
}

function decade({ digits = '' }: Found): Period[][] {
  const starts = digits.length === 2 ? [1900 + Number(digits), 2000 + Number(digits)] : [Number(digits)];
  // "The 1800s" is a century; "the 2000s" is usually a decade.
  return [starts.map((start) => ({ years: [start, start + (start % 100 === 0 && start < 2000 ? 99 : 9)] }))];
}

/** Each form gives the dates that it names, each with its possible readings. Earlier forms win. */
const FORMS = (
  [
    [
      String.raw`${YEAR}[-/](?<m>\d\d)[-/](?<d>\d\d)(?:T[\d:.]+(?:Z|[-+][\d:]+)?)?(?!\d)`,
      ({ year, m, d }) => [dayOf(year, m, d)],
    ],
    [
      String.raw`(?<a>\d\d?)(?<mark>[/.-])(?<b>\d\d?)\k<mark>${YEAR}`,
      ({ year, a, b }) => [[...dayOf(year, a, b), ...dayOf(year, b, a)]],
    ],
    [
      String.raw`${day('first')}(?:${THROUGH}${day('last')})?(?: of)?[ -]${MONTH}(?! \d\d?\b(?!:))${THEN_YEAR}`,
      namedDays,
    ],
    [String.raw`${MONTH} (?:the )?${day('first')}(?:${THROUGH}${day('last')}(?! [a-z]+s\b))?${THEN_YEAR}`, namedDays],
    [`${MONTH}(?: ?,| of)? ${YEAR}`, ({ year, month }) => [[months(monthOf(month), monthOf(month), year)]]],
    [String.raw`Q(?<q>[1-4])\b${THEN_YEAR}`, ({ q, year }) => partOfYear(Number(q), 3, year)],
    [String.raw`${NTH}[ -][Qq]uarter\b${THEN_YEAR}`, ({ nth, year }) => partOfYear(nthOf(nth), 3, year)],
    [
      String.raw`${NTH}[ -][Cc]entury\b(?! BC)`,
      ({ nth }) => [[{ years: [nthOf(nth) * 100 - 100, nthOf(nth) * 100 - 1] }]],
    ],
    [String.raw`(?<digits>(?:1\d|20)\d0|(?<=the ['’]?|['’])\d0) ?['’]?s\b`, decade],
    [
      String.raw`${YEAR}[-–/](?<short>\d\d)(?![\d%]|[-/.,]\d)`,
      ({ year = '', short = '' }) =>
        short > year.slice(2) || short === '00'
          ? [year, Number(year.slice(0, 2) + short) + (short === '00' ? 100 : 0)].map((one) => [
              { years: yearsOf(one) },
            ])
          : Number(short) <= 12
            ? [[months(Number(short), Number(short), year)]]
            : [],
    ],
    [`FY ?${YEAR}`, ({ year }) => [[{ years: yearsOf(year) }]]],
    // "May" and "March" are also words, and several months are also names: alone, a month needs a word to lead it in.
    [
      String.raw`(?<=\b(?:[Ii]n|of|[Ss]ince|[Uu]ntil|[Ff]rom|to|[Bb]y|and|[Ll]ast|[Nn]ext|[Tt]his|early|late|mid|[Bb]efore|[Aa]fter|[Dd]uring|[Bb]etween|through|for|every|each)[ -])${MONTH}(?! [A-Z])`,
      ({ month }) => [[months(monthOf(month), monthOf(month))]],
    ],
    [String.raw`(?<name>${WEEKDAYS.join('|')})s?\b`, ({ name = '' }) => [[{ weekday: WEEKDAYS.indexOf(name) }]]],
  ] satisfies [string, (found: Found) => Period[][]][]
).map(([pattern, read]) => ({ pattern: new RegExp(String.raw`(?<![A-Za-z\d]|\d[.,])${pattern}`, 'g'), read }));

const BOUND = /\b(?:(before|prior to|earlier than)|(after|later than)) (?:the )?$/i;

/** Gives a date the bound that leads into it. */
export function withDateBound(text: string, figure: Figure): Figure {
  const before = text.slice(Math.max(0, figure.start - 24), figure.start);
  const words = BOUND.exec(before);
  // In "after the 2010 election" the year only names the election.
  const namesSomething = words?.[0].endsWith('the ') && /^\d+$/.test(figure.text);
  if (!words || namesSomething || /\b(?:no|not|or) $/i.test(before.slice(0, words.index))) return figure;
  const bound: Bound = words[1] ? 'under' : 'over';
  return figureAt(text, figure.start - words[0].length, figure.end, { periods: figure.periods, bound });
}

/** The dates of a text, but for bare years, and the text with those dates blanked. */
export function datesIn(text: string): { dates: Figure[]; rest: string } {
  const dates: Figure[] = [];
  let rest = text;
  for (const { pattern, read } of FORMS) {
    rest = rest.replace(pattern, (written: string, ...details) => {
      const named = read(details.at(-1)).filter((periods) => periods.length > 0);
      const start: number = details.at(-3);
      for (const periods of named)
        dates.push(withDateBound(text, figureAt(text, start, start + written.length, { periods })));
      return named.length > 0 ? '#'.repeat(written.length) : written;
    });
  }
  return { dates, rest };
}

const RELATIVE = new RegExp(
  String.raw`\b(?:[Tt]oday|[Tt]onight|[Yy]esterday|[Tt]omorrow|(?:[Tt]his|[Ll]ast|[Nn]ext) (?:year|month)|${WEEKDAYS.join('|')})\b`,
  'g',
);

/** What "yesterday", "last year" or "Monday" mean in a text published on an ISO date. */
export function relativeDatesIn(text: string, published: string): Figure[] {
  const [year, month, date] = published.slice(0, 10).split('-').map(Number);
  if (!year || !month || !date) return [];
  const shifted = (days: number, monthsOn = 0) =>
    new Date(Date.UTC(year, month - 1 + monthsOn, monthsOn ? 1 : date + days));
  const daysOn = (days: number) =>
    dayOf(shifted(days).getUTCFullYear(), shifted(days).getUTCMonth() + 1, shifted(days).getUTCDate());
  function periodsOf(words: string): Period[] {
    const offset = /^(?:last|yester)/i.test(words) ? -1 : /^(?:next|tomorrow)/i.test(words) ? 1 : 0;
    if (words.endsWith('year')) return [{ years: yearsOf((year as number) + offset) }];
    const then = shifted(0, offset);
    if (words.endsWith('month'))
      return [months(then.getUTCMonth() + 1, then.getUTCMonth() + 1, `${then.getUTCFullYear()}`)];
    if (!WEEKDAYS.includes(words)) return daysOn(offset);
    return daysOn(-((shifted(0).getUTCDay() - WEEKDAYS.indexOf(words) + 7) % 7));
  }
  return [...text.matchAll(RELATIVE)].map(({ 0: words, index }) =>
    figureAt(text, index, index + words.length, { periods: periodsOf(words) }),
  );
}
