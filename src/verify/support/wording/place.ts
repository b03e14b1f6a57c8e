import type { Word } from '../words.js';

const keyOf = (word?: Word) => word && (word.term || word.text.toLowerCase());

/** A range of indices into a list of words, the end exclusive. It may be empty: a place between two words. */
export type Place = [start: number, end: number];

/** How well the words on both sides of two places agree: a content word counts in full, a function word for half. */
export function likeness(ours: Word[], [start, end]: Place, theirs: Word[], [from, to]: Place): number {
  let sum = 0;
  for (const [a, b, step] of [
    [start - 1, from - 1, -1],
    [end, to, 1],
  ] as const) {
    for (let offset = 0; ours[a + offset] && keyOf(ours[a + offset]) === keyOf(theirs[b + offset]); offset += step) {
      sum += ours[a + offset]?.term ? 1 : 0.5;
    }
  }
  return sum;
}

/** The places of the runs of consecutive words that pass a test. */
export function runs(words: Word[], test: (word: Word, at: number) => boolean): Place[] {
  const found: Place[] = [];
  for (const [at, word] of words.entries()) {
    if (!test(word, at)) continue;
    const last = found.at(-1);
    if (last?.[1] === at) last[1]++;
    else found.push([at, at + 1]);
  }
  return found;
}

export const phrase = (words: Word[]): string => words.map(({ text }) => text).join(' ');
