import type { Span } from '../../../contract/capture.js';

/** A number as it is written, before its unit and its bound. */
export interface Numeral extends Span {
  value: number;
  /** The worth of its last digit. */
  step: number;
  scaled?: boolean;
  ordinal?: boolean;
  /** "Half" and "two thirds" are shares, which a percentage may restate. "Doubled" is a multiple. */
  kind?: 'share' | 'multiple';
  weak?: boolean;
}

const numbered = (list: string, first: number, by = 1) =>
  list.split(' ').map((word, i) => [word, first + i * by] as const);

const CARDINALS = new Map([
  ...numbered(
    'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen',
    0,
  ),
  ...numbered('twenty thirty forty fifty sixty seventy eighty ninety', 20, 10),
]);
export const ORDINALS = new Map([
  ...numbered(
    'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth',
    1,
  ),
  ...numbered('twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth', 20, 10),
]);
export const SCALES: Record<string, number> = {
  dozen: 12,
  hundred: 100,
  thousand: 1e3,
  lakh: 1e5,
  million: 1e6,
  crore: 1e7,
  billion: 1e9,
  trillion: 1e12,
};
const MULTIPLES: Record<string, number> = { twi: 2, dou: 2, thr: 3, tri: 3, qua: 4 };

const anyOf = (words: Iterable<string>) => `(?:${[...words].join('|')})\\b`;
const CARDINAL = anyOf(CARDINALS.keys());
const SCALE = anyOf(Object.keys(SCALES));
const TENS = anyOf([...CARDINALS.keys()].slice(20));
const BELOW_HUNDRED = `(?:${TENS}[ -]${anyOf([...CARDINALS.keys()].slice(1, 10))}|${CARDINAL})`;
const PART = '(?:third|quarter|fourth|fifth|sixth|eighth|tenth)';

const NUMERAL = new RegExp(
  [
    String.raw`(?<![\d/])(?:(?<whole>\d{1,3}) )?(?<above>[1-7])\/(?<below>[2348])(?![\d/])`,
    String.raw`(?<digits>\d{1,3}(?:[ \u00a0\u202f\u2009'’]\d{3}){1,6}(?![\d,]\d|\d)(?:\.\d+)?|\d+(?:[.,]\d+)*|(?<![\w.)])\.\d+)(?<suffix>(?:st|nd|rd|th)\b)?` +
      String.raw`(?:(?: ?[x×] ?10(?=[\^⁻⁰¹²³⁴-⁹])|(?=e[-+]?\d))(?<tens>[e^][-+−]?\d{1,3}|⁻?[⁰¹²³⁴-⁹]{1,3})|(?<power>\^[-−]?\d{1,3}|⁻?[⁰¹²³⁴-⁹]{1,3}))?(?<glyph> ?[¼½¾⅓⅔])?`,
    '(?<lone>[¼½¾⅓⅔])',
    String.raw`\b(?<share>(?:(?:a|one)[ -]${PART}(?= of\b|[.,;]| (?:more|less|higher|lower))|(?:two|three|four|nine)[ -]${PART}s(?= of\b|[.,;]| majority)|(?<!(?:first|second|latter|other|and a)[ -])half(?: an?(?= ${SCALE}))?)\b)`,
    String.raw`\b(?<multiple>twice|thrice|(?:doubl|tripl|quadrupl)(?:ed|ing))\b`,
    String.raw`\b(?<ordinal>(?:${TENS}[ -](?!seconds?\b))?${anyOf(ORDINALS.keys())}|twenty-second\b)`,
    String.raw`\b(?<words>(?:${BELOW_HUNDRED}|a(?= ${SCALE}))(?:(?:[ -]${SCALE}){1,2}(?:(?: and)? ${BELOW_HUNDRED})?){0,4}(?: and a half)?)`,
  ].join('|'),
  'gi',
);
const SCALE_AFTER = new RegExp(
  String.raw`^[\s-]?(${anyOf(Object.keys(SCALES).map((word) => `${word}s?`))}|(?:mln|mn|bln|bn|trn|tn)\b)`,
  'i',
);
const SHORT_SCALES: Record<string, number> = { m: 1e6, b: 1e9, t: 1e12 };

function readDigits(digits: string): { value: number; step: number } | undefined {
  const packed = digits.replace(/[^\d.,]/g, '');
  const english = /^(?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d+)?$/.test(packed) && !packed.startsWith('0,');
  if (!english && !/^(?:\d{1,3}(?:\.\d{3})+|\d+)(?:,\d+)?$/.test(packed)) return undefined;
  const plain = english ? packed.replaceAll(',', '') : packed.replaceAll('.', '').replace(',', '.');
  return { value: Number(plain), step: 10 ** -(plain.split('.')[1]?.length ?? 0) };
}

function readWords(words: string): { value: number; step: number; scaled: boolean } {
  let [total, group, step] = [0, 0, 1];
  for (const word of words.toLowerCase().replace(' and a half', ' half').split(/[ -]/)) {
    const scale = SCALES[word];
    if (scale === undefined) group += word === 'half' ? step / 2 : (CARDINALS.get(word) ?? ORDINALS.get(word) ?? 0);
    else if (scale <= 100) group = (group || 1) * scale;
    else [total, group] = [total + (group || 1) * scale, 0];
    step = scale ?? (word === 'half' ? step / 10 : 1);
  }
  return { value: total + group, step: step === 12 ? 1 : step, scaled: step >= 1000 };
}

const exponentOf = (text: string) => Number(text.normalize('NFKC').replace('−', '-').replace(/^[e^]/i, ''));

function fractionOf(glyph: string): number {
  const [above, below] = glyph.normalize('NFKC').split('⁄');
  return Number(above) / Number(below);
}

function readShare(share: string): number {
  const [count = '', part = ''] = share.toLowerCase().replace(/s$/, '').split(/[ -]/);
  return count === 'half' ? 0.5 : (CARDINALS.get(count) ?? 1) / (ORDINALS.get(part) ?? 4);
}

function read(found: Record<string, string | undefined>): Omit<Numeral, keyof Span> | undefined {
  const { whole, above, below, digits, suffix, tens, power, glyph, lone, share, multiple, ordinal, words } = found;
  if (above) return { value: Number(whole ?? 0) + Number(above) / Number(below), step: 0.01 };
  if (lone) return { value: fractionOf(lone), step: 0.01 };
  if (share) return { value: readShare(share), step: 0.01, kind: 'share', weak: /^half$/i.test(share) };
  if (multiple) return { value: MULTIPLES[multiple.slice(0, 3).toLowerCase()] as number, step: 1, kind: 'multiple' };
  if (ordinal) return { ...readWords(ordinal), ordinal: true, weak: /^(?:first|second|third)$/i.test(ordinal) };
  if (words) return { ...readWords(words), weak: /^(?:one|zero)$/i.test(words) };
  const number = readDigits(digits as string);
  if (!number) return undefined;
  if (glyph) return { value: number.value + fractionOf(glyph), step: 0.01 };
  if (power) return { value: number.value ** exponentOf(power), step: Math.min(1, number.value ** exponentOf(power)) };
  const scale = tens ? 10 ** exponentOf(tens) : 1;
  return { value: number.value * scale, step: number.step * scale, ordinal: suffix !== undefined };
}

export function scaledBy<Value extends Pick<Numeral, 'value' | 'step'>>(numeral: Value, scale: number): Value {
  return { ...numeral, value: numeral.value * scale, step: numeral.step * scale, scaled: true };
}

/** The scale word that a text begins with. */
export function scaleAtStart(text: string): { scale: number; length: number } | undefined {
  const match = SCALE_AFTER.exec(text);
  const word = match?.[1]?.toLowerCase().replace(/s$/, '');
  if (!match || !word) return undefined;
  return { scale: SCALES[word] ?? (SHORT_SCALES[word[0] as string] as number), length: match[0].length };
}

/** The numbers of a text, in digits or in English words. Digits that make no number, such as "1.2.3", give NaN. */
export function numeralsIn(text: string): Numeral[] {
  return [...text.matchAll(NUMERAL)].map((match) => ({
    ...(read(match.groups ?? {}) ?? { value: Number.NaN, step: 1 }),
    start: match.index,
    end: match.index + match[0].length,
  }));
}
