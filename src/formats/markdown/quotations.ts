import type { Span } from '../../contract/capture.js';
import { isTitleCase, wordCount } from './assertions.js';

/** Text in quote marks. The span includes the marks. */
export interface Quoted extends Span {
  words: string;
}

/** An opening mark with no partner this near is a stray one. */
const REACH = 2000;
const within = (open: string, close: string) => `${open}[^${open}${close}\\t]{1,${REACH}}[${close}]`;
/** An apostrophe has a letter on both sides, or follows a plural and comes before a closing mark. */
const single = (open: string) =>
  `(?<![\\p{L}\\p{N}.,!?])${open}(?!\\d\\ds|\\s)(?:[^'‘’\\t]|(?<=\\p{L})['’](?=\\p{L})|(?<=s)['’](?= [^'‘’\\t]{1,200}\\S['’](?!\\p{L}))){1,${REACH}}(?<!\\s)['’](?![\\p{L}\\p{N}])`;
const QUOTED = new RegExp(
  [
    within('„', '“”"'),
    within('“', '”'),
    within('“', '"'),
    within('«', '»'),
    within('»', '«'),
    within('‹', '›'),
    within('「', '」'),
    within('『', '』'),
    within('＂', '＂'),
    within('‚', '‘’'),
    `(?<![A-Za-z\\d])["”](?!\\s)[^"”\\t]{1,${REACH}}["”]`,
    single("['‘]"),
  ].join('|'),
  'gu',
);
const ANY_MARK = /["'„“”«»‹「『＂‚‘]/;

const SAYS =
  'said|says?|stat(?:ed|es|ing)|wr(?:ote|ites)|told|tells|added|adds|not(?:ed|es)|warn(?:ed|s)|reads|' +
  'conclude[ds]|admit(?:ted|s)|replied|quote[ds]?|put it|words|describe[ds]|call(?:ed|s) (?:it|them|this|the)|' +
  'sagte|schrieb|dijo|déclaré';
const SPEECH_BEFORE = new RegExp(`\\b(?:${SAYS})\\b[^.;"“”]{0,40}$`, 'i');
const SPEECH_AFTER = new RegExp(`^,?\\s(?:\\S+\\s){0,4}(?:${SAYS})\\b`, 'i');
const NAMING =
  /\b(?:so-called|(?:en)?titled|headlined|named|dubbed|(?:is|are|was|were|\w+,?) called|known as|referred to as|(?:the|its|his|her|their|an?) (?:\S+ )?(?:term|phrase|title|book|novel|paper|article|essay|film|movie|song|album|series|report|study|chapter|section|query)|story|podcast|headline|post)[\s:(]{1,3}$/i;

/** A share or a sum of money is no title and no term, however short. */
const MEASURE = /\d ?[%‰]|\p{Sc} ?\d|\d ?\p{Sc}/u;

export function findQuoted(text: string): Quoted[] {
  if (!ANY_MARK.test(text)) return [];
  return Array.from(text.matchAll(QUOTED), ({ 0: whole, index }) => ({
    start: index,
    end: index + whole.length,
    words: whole.slice(1, -1).replace(/\s+/g, ' ').trim(),
  }));
}

/** Whether quote marks promise a source's own words. Around a title or a doubtful term they do not. */
export function isQuotation({ start, end, words }: Quoted, text: string): boolean {
  const before = text.slice(Math.max(0, start - 60), start);
  if (NAMING.test(before) && !/[\d%]/.test(words.replace(/\b(?:19|20)\d\d\b|\p{L}\d+/gu, ''))) return false;
  if (isTitleCase(words) && /\p{Ll}/u.test(words)) return /\b(?:said|says|stated)[,:]? $/.test(before);
  if (wordCount(words) >= 4 || (wordCount(words) >= 2 && /(?<![\p{L}\d-])\d/u.test(words))) return true;
  if (MEASURE.test(words)) return true;
  return SPEECH_BEFORE.test(before) || (/,$/.test(words) && SPEECH_AFTER.test(text.slice(end, end + 60)));
}

/** The quoting sentence puts its own comma or full stop inside the marks. */
export const withoutClosingPunctuation = (words: string): string => words.replace(/(?<![.\s])[,.;:。、]$/, '');
