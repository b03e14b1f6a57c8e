import { isDigit, isLetter, isUnspaced } from './characters.js';
import { CAPITAL, type Folded, fold, GAP_MASK, Gap } from './fold.js';

const isSpace = (gap: number) => gap === Gap.space || gap === Gap.break || gap === Gap.bullet;

/** Whether closing up the gap before `key[at]` would make another word or number, as in "not able" or "1, 500". */
function gapMatters(key: string, at: number): boolean {
  const [before, after] = [key[at - 1], key[at]];
  if (isLetter(before) && isLetter(after)) return !isUnspaced(before) && !isUnspaced(after);
  if (isDigit(after)) return isDigit(before) || (/[.,]/.test(before as string) && isDigit(key[at - 2]));
  return isDigit(before) && /[.,]/.test(after as string) && isDigit(key[at + 1]);
}

/** Whether two different gaps before `key[at]` are only layout. `low` sorts before `high` in `Gap`. */
function gapsAgree(low: number, high: number, key: string, at: number, capital: boolean): boolean {
  const inWord = isLetter(key[at - 1]) && isLetter(key[at]);
  if (low === Gap.none) {
    if (high === Gap.lineHyphen) return inWord;
    // Text copied from a page often runs the end of one block into the capital of the next.
    return isSpace(high) && (!gapMatters(key, at) || (high !== Gap.space && inWord && capital));
  }
  if (isSpace(low)) return isSpace(high) || (inWord && high !== Gap.dash);
  return high !== Gap.bullet || low === Gap.dash;
}

/** Whether the first letter may change its case, as it does when a quote starts or joins a sentence. Not in "mW". */
function mayChangeCase(quote: Folded, source: Folded, at: number): boolean {
  const next = quote.marks[1] ?? 0;
  const acronym = next === CAPITAL;
  return !acronym && !(isDigit(source.key[at - 1]) && /^.[a-z]?$/.test(firstWord(quote)));
}

function firstWord({ key, marks }: Folded): string {
  let end = 1;
  while (end < 4 && isLetter(key[end]) && ((marks[end] as number) & GAP_MASK) === Gap.none) end++;
  return key.slice(0, end);
}

/** Given that the quote's key stands at `at` in the source's, whether their spacing and capitals agree too. */
export function marksAgree(quote: Folded, source: Folded, at: number): boolean {
  let opening = true;
  for (let index = 0; index < quote.key.length; index++) {
    const ours = quote.marks[index] as number;
    const theirs = source.marks[at + index] as number;
    if (ours !== theirs) {
      if ((ours ^ theirs) & CAPITAL && !(opening && mayChangeCase(quote, source, at))) return false;
      const low = Math.min(ours & GAP_MASK, theirs & GAP_MASK);
      const high = Math.max(ours & GAP_MASK, theirs & GAP_MASK);
      if (index > 0 && low !== high && !gapsAgree(low, high, quote.key, index, (ours & CAPITAL) > 0)) return false;
    }
    opening &&= quote.key[index] === "'";
  }
  return true;
}

const CLOSING_STOP = /[\s.。]+$/u;

/** Whether two texts are the same but for typography, layout and a closing full stop. */
export function sameWords(a: string, b: string): boolean {
  if (a === b) return true;
  const [first, second] = [foldStatement(a), foldStatement(b)];
  return first.key === second.key && marksAgree(first, second, 0);
}

/** What two texts must share to be `sameWords`: a key to look them up by. */
export function wordsKey(text: string): string {
  return foldStatement(text).key;
}

function foldStatement(text: string): Folded {
  const folded = fold(text);
  const stop = CLOSING_STOP.exec(folded.key.slice(-1));
  return stop ? { ...folded, key: folded.key.slice(0, -1) } : folded;
}
