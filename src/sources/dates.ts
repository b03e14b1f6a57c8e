import type { Span } from '../contract/capture.js';
import { monthNumber } from './months.js';

export interface FoundDate extends Span {
  /** YYYY-MM-DD, the day as written: converting to UTC could shift it. */
  date: string;
}

const YEAR = String.raw`(?:1[6-9]|20)\d\d`;
const WORD = String.raw`\p{L}[\p{L}\p{M}]{2,14}`;
const MONTH = `(?:(?:كانون|تشرين) )?${WORD}`;
const ORDINAL = '(?:st|nd|rd|th|er|º|°|-?го)?';
const DATE = new RegExp(
  [
    String.raw`(?<y1>${YEAR}) ?(?:[-/.年년]) ?(?<m1>\d\d?) ?[-/.月월] ?(?<d1>\d\d?)(?!\d)`,
    String.raw`(?<a>\d\d?)(?<mark>[-/.]) ?(?<b>\d\d?)\k<mark> ?(?<y2>${YEAR}|(?<=\d\d[./]\d\d[./])\d\d(?![./]\d))(?!\d)`,
    String.raw`(?<d3>\d\d?)${ORDINAL}[-./, ]{0,3}(?:de |of |d’|d')?(?<m3>${MONTH})[-.,،/ ]{1,3}(?:del? )?(?<y3>${YEAR})(?!\d)`,
    String.raw`(?<!\p{L})(?<m4>${MONTH})[-./ ]{1,2}(?<d4>\d\d?)${ORDINAL}(?: \d\d:\d\d:\d\d(?: [A-Z]{3,4})?)?[-,،/ ]{1,3}(?<y4>${YEAR})(?!\d)`,
    String.raw`(?<y5>${YEAR})(?:\.| m\.)?[- ](?<m5>${WORD})\.?[- ](?<d5>\d\d?)(?![\d:])`,
    String.raw`(?<d6>\d\d?),? tháng (?<m6>\d\d?),? (?:năm )?(?<y6>${YEAR})`,
  ]
    .map((form) => `(?<![\\d])${form}`)
    .join('|'),
  'giu',
);

export function isoDate(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const real = year >= 1600 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return real ? date.toISOString().slice(0, 10) : undefined;
}

/** 01/02/2024 is read only where the document's language settles the order. */
function numericDate(a: number, b: number, year: number, mark: string, language: string): string | undefined {
  if (b > 12 && mark !== '.') return isoDate(year, a, b);
  if (a > 12 || a === b || mark === '.') return isoDate(year, b, a) ?? isoDate(year, a, b);
  if (/^en[-_]us/i.test(language)) return isoDate(year, a, b);
  return /^(?:$|en$|en[-_](?:ca|ph)|zh|ja|ko)/i.test(language) ? undefined : isoDate(year, b, a);
}

/** The whole dates, with day, month and year, in a short text whose white space is already folded. */
export function findDates(text: string, language = ''): FoundDate[] {
  const found: FoundDate[] = [];
  DATE.lastIndex = 0;
  for (let match = DATE.exec(text); match; match = DATE.exec(text)) {
    const { y1, m1, d1, a, b, mark, y2, d3, m3, y3, m4, d4, y4, y5, m5, d5, d6, m6, y6 } = match.groups ?? {};
    const name = m3 ?? m4 ?? m5;
    const date = y2
      ? numericDate(Number(a), Number(b), Number(y2.padStart(4, y2 > '69' ? '19' : '20')), mark as string, language)
      : isoDate(
          Number(y1 ?? y3 ?? y4 ?? y5 ?? y6),
          name ? (monthNumber(name, language) ?? 0) : Number(m1 ?? m6),
          Number(d1 ?? d3 ?? d4 ?? d5 ?? d6),
        );
    if (date) found.push({ date, start: match.index, end: DATE.lastIndex });
    else DATE.lastIndex = match.index + 1;
  }
  return found;
}

/** The ISO date in a field that holds a date. A year or month alone stays as it is, and anything unclear is null. */
export function parseDate(value: unknown, language = ''): string | null {
  if (typeof value !== 'string' && typeof value !== 'number') return null;
  const text = String(value).slice(0, 200).replace(/\s+/g, ' ').trim();
  if (/^(?:1[6-9]|20)\d\d(?:-(?:0[1-9]|1[0-2]))?$/.test(text)) return text;
  const plain = /^(?:D:)?((?:19|20)\d\d)-?(\d\d)-?(\d\d)(?:\d{4}|\d{6})?(?!\d)/.exec(text);
  if (plain) return isoDate(Number(plain[1]), Number(plain[2]), Number(plain[3])) ?? null;
  return findDates(text, language)[0]?.date ?? null;
}
