import { stemmer } from 'stemmer';

/** Words that say nothing of a text's subject: English at length, and the commonest of five other languages. */
const FUNCTION_WORDS = new Set(
  (
    'a about also am an and any are as at be been being but by can could did do does doing for from had has have ' +
    'having he her him his how i if in into is it its many me much my of on or our please s shall she should so ' +
    'some t tell than that the their them then there these they this those to us was we were what when where ' +
    'which who whom whose why will with would you your ' +
    'der die das den dem des ein eine einen einer und ist sind wird werden wie wer wann wo warum welche welcher ' +
    'welches viel viele von zu im ich le la les un une du de et est sont que qui quel quelle quels quelles quand ' +
    'combien comment pourquoi ou au aux il l d el los las una es cual cuales quien cuando cuanto cuantos cuantas ' +
    'donde como por del en se qual quem quando quanto quantos quanti quale che di het een wat hoe hoeveel wanneer'
  ).split(' '),
);

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}';
const WORD = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');
const ASCII_WORD = /[a-z0-9]+/g;
/** Accents, and the vowel marks of Hebrew and Arabic, which people often leave out when they type. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\u00ad/g;
/** Letters that stand for an inflected word in the scripts that the English stemmer does not know. */
const PREFIX = 5;
const LONGEST_WORD = 40;

/** A hyphen at the end of a line, which either breaks one word or joins two. */
export const BROKEN_WORD = /(?<!\p{L})(\p{L}{1,40})-[ \t]{0,2}(?:\r\n?|\n)[ \t]{0,8}(\p{Ll}{1,40})/gu;
const CAMEL_CASE = /\b[a-z]{2,20}(?:[A-Z][a-z]{1,20}){1,6}\b/g;

/** Writes `bodyLimit` as the words that people ask about, after the name itself if `keep`. */
export function splitCamelCase(text: string, keep = false): string {
  return text.replace(CAMEL_CASE, (name) => `${keep ? `${name} ` : ''}${name.replace(/[A-Z]/g, ' $&')}`);
}

const stems = new Map<string, string>();

function stem(word: string): string {
  let known = stems.get(word);
  if (known === undefined) {
    if (stems.size > 100_000) stems.clear();
    known = /^[\p{sc=Cyrillic}\p{sc=Greek}]/u.test(word) ? word.slice(0, PREFIX) : stemmer(word.slice(0, LONGEST_WORD));
    stems.set(word, known);
  }
  return known;
}

/**
 * The terms that a text is searched by, in order: stems of its content words, and pairs of characters in scripts
 * that put no spaces between words or that join particles to them.
 */
export function termsOf(text: string): string[] {
  const folded = splitCamelCase(/-[ \t]{0,2}[\r\n]/.test(text) ? text.replace(BROKEN_WORD, '$1 $2 $1$2') : text, true)
    .normalize('NFKD')
    .replace(OPTIONAL_MARKS, '')
    .normalize('NFC')
    .toLowerCase();
  const terms: string[] = [];
  for (const [word, run] of folded.matchAll(/[\u00c0-\u1fff\u2c00-\uffff]/.test(folded) ? WORD : ASCII_WORD)) {
    if (run === undefined) {
      if (!FUNCTION_WORDS.has(word)) terms.push(stem(word));
      continue;
    }
    const characters = [...run];
    if (characters.length === 1) terms.push(run);
    for (let at = 1; at < characters.length; at++) terms.push(`${characters[at - 1]}${characters[at]}`);
  }
  return terms;
}
