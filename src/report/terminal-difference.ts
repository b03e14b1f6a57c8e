import { differenceOf, type Stretch } from './difference.js';
import { type Colours, line, shorten } from './terminal-text.js';

const LONGEST_SHOWN = 1200;

const marked = (stretches: Stretch[], mark: (words: string) => string) =>
  stretches
    .map(({ text, differs }) => (differs ? mark(text.trimEnd()) + text.slice(text.trimEnd().length) : text))
    .join('');

/** A quote and the source's nearest words, each with what the other lacks marked, in brackets as well as colour. */
export function markDifference(cited: string, actual: string, colours: Colours): { cited: string; actual: string } {
  const difference = differenceOf(shorten(line(cited), LONGEST_SHOWN), shorten(line(actual), LONGEST_SHOWN));
  return {
    cited: marked(difference.cited, (words) => colours.red(`[-${words}-]`)),
    actual: marked(difference.actual, (words) => colours.green(`{+${words}+}`)),
  };
}
