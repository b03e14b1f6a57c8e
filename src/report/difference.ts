import { diffArrays } from 'diff/lib/diff/array.js';
import { sameWords } from '../text/same-words.js';

export interface Stretch {
  text: string;
  /** The other text lacks it. */
  differs: boolean;
}

/** A word with the space after it. In scripts without spaces, each character is a word. */
const WORD =
  /(?:[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+)\s*/gu;
/** Texts further apart than this are shown as wholly different, which bounds the work. */
const MOST_EDITS = 60;

const isSame = (a: string, b: string) => a === b || sameWords(a, b);

/** A quote and the source's words, each cut into what both have and what only it has. Typography is no difference. */
export function differenceOf(cited: string, actual: string): Record<'cited' | 'actual', Stretch[]> {
  const words = { cited: cited.match(WORD) ?? [], actual: actual.match(WORD) ?? [] };
  const changes = diffArrays(words.cited, words.actual, { comparator: isSame, maxEditLength: MOST_EDITS });
  if (!changes) return { cited: [{ text: cited, differs: true }], actual: [{ text: actual, differs: true }] };
  const side = (own: string[], skipped: 'added' | 'removed') => {
    let at = 0;
    return changes
      .filter((change) => !change[skipped])
      .map(({ count, added, removed }) => {
        at += count;
        return { text: own.slice(at - count, at).join(''), differs: added || removed };
      });
  };
  return { cited: side(words.cited, 'added'), actual: side(words.actual, 'removed') };
}
