import { diffArrays } from 'diff/lib/diff/array.js';
import { sameWords } from '../text/same-words.js';
import { type Colours, line, shorten } from './terminal-text.js';

const LONGEST_SHOWN = 1200;

/** A quote and the source's nearest words, each with what the other lacks marked, in brackets as well as colour. */
export function markDifference(cited: string, actual: string, colours: Colours): { cited: string; actual: string } {
  const [ours, theirs] = [cited, actual].map((text) => shorten(line(text), LONGEST_SHOWN).split(' ')) as [
    string[],
    string[],
  ];
  const marked = { cited: [] as string[], actual: [] as string[] };
  for (const { value, added, removed } of diffArrays(ours, theirs, {
    comparator: (a, b) => a === b || sameWords(a, b),
  })) {
    const words = value.join(' ');
    if (!added) marked.cited.push(removed ? colours.red(`[-${words}-]`) : words);
    if (!removed) marked.actual.push(added ? colours.green(`{+${words}+}`) : words);
  }
  return { cited: marked.cited.join(' '), actual: marked.actual.join(' ') };
}
