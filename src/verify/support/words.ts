import type { Span } from '../../contract/capture.js';

export const wordSet = (list: string): Set<string> => new Set(list.split(' '));

/** English words that carry grammar and not facts. */
export const FUNCTION_WORDS = wordSet(
  'a an the this that these those some any each every all both either other another such same own ' +
    'i me my we us our you your he him his she her it its they them their who whom whose which what there here ' +
    'am is are was were be been being has have had having do does did will would shall should can could may might must ' +
    'of in on at to by for from with within without into onto over under about as than through during between among ' +
    'after before since until up down out off upon via per and or but nor so yet if because while when where whereas ' +
    'although though however also too very just then thus therefore additionally furthermore moreover not no how why ' +
    'more most including include includes included like well s t',
);

const ENDING = /(?<=.{3})(?:ations?|ments?|ings?|ions?|ers?|ie[sd]|ed|es|ly|al|(?<!s)s|e|y)$/;
/** Enough of a word to tell it from others, and little enough that its forms meet. */
const STEM_LENGTH = 6;

export function stem(word: string): string {
  const lower = word.toLowerCase();
  if (/\d/.test(lower)) return lower.replace(/,|(?<=\d)(?:st|nd|rd|th)$/g, '');
  const bare = /^[a-z]*$/.test(lower) ? lower : lower.normalize('NFKD').replace(/\p{M}/gu, '');
  return bare.replace(ENDING, '').slice(0, STEM_LENGTH);
}

export interface Word extends Span {
  text: string;
  /** Empty for a function word. */
  term: string;
}

const WORD = /\d+(?:[.,]\d+)+|[\p{L}\p{N}\p{M}]+/gu;

function termOf(word: string): string {
  const isAcronym = word.length > 1 && word === word.toUpperCase();
  return FUNCTION_WORDS.has(word.toLowerCase()) && !isAcronym ? '' : stem(word);
}

export function wordsIn(text: string): Word[] {
  return [...text.matchAll(WORD)].map(({ 0: word, index: start }) => ({
    text: word,
    term: termOf(word),
    start,
    end: start + word.length,
  }));
}

/** The stems of a text's content words. `known` remembers stems from one call to the next. */
export function termsOf(text: string, known = new Map<string, string>()): Set<string> {
  const terms = new Set<string>();
  for (const word of text.match(WORD) ?? []) {
    let term = known.get(word);
    if (term === undefined) {
      term = termOf(word);
      known.set(word, term);
    }
    if (term) terms.add(term);
  }
  return terms;
}

export const NEGATION = /\b(?:not|no|never|none|neither|nor|cannot|without)\b|n['’]t\b/i;

/** A text in quotation marks for a message, shortened if it is long. */
export function quoted(text: string, limit = 160): string {
  return `"${text.length > limit ? `${text.slice(0, limit).replace(/\s+\S*$/, '')}…` : text}"`;
}
