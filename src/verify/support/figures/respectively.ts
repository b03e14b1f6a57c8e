import { termsOf, type Word, wordsIn } from '../words.js';
import type { PlacedFigure } from './figure.js';

const JOINT = /^(?:,? and|,) $/;
/** What a figure is paired with outweighs all the words that merely stand near it. */
const PAIRED = 4;

/** Figures that stand in a list, as in "12, 7 and 3". */
function listsOf(text: string, figures: PlacedFigure[]): PlacedFigure[][] {
  const lists: PlacedFigure[][] = [];
  for (const figure of figures) {
    const last = lists.at(-1);
    if (last && JOINT.test(text.slice(last.at(-1)?.end, figure.start))) last.push(figure);
    else lists.push([figure]);
  }
  return lists.filter((list) => list.length > 1);
}

/** The content words that a text opens with, after any article. */
function opening(words: Word[]): string[] {
  const from = words.findIndex(({ term }) => term);
  const to = words.findIndex(({ term }, at) => at > from && !term);
  return words.slice(from, to < 0 ? undefined : to).map(({ term }) => term);
}

/** The terms of each item of a text's last list, if it has that many. Nothing marks its ends, so they are cut alike. */
function itemsIn(text: string, count: number): string[][] | undefined {
  const [, head, tail] = /^(.*[^,]),? and (.*)$/.exec(text) ?? [];
  const [first, ...middle] = head?.split(', ').slice(1 - count) ?? [];
  if (!first || !tail || middle.length !== count - 2) return undefined;
  const [backwards, last] = [opening(wordsIn(first).toReversed()), opening(wordsIn(tail))];
  const length = Math.min(backwards.length, last.length);
  return [backwards.slice(0, length), ...middle.map((item) => [...termsOf(item)]), last.slice(0, length)];
}

/** In "A and B were 5 and 7, respectively", order says what each figure is a figure of, and nearness misleads. */
export function pairRespectively(text: string, figures: PlacedFigure[]): PlacedFigure[] {
  const end = text.indexOf('respectively');
  const lists = end < 0 ? [] : listsOf(text, figures);
  for (const list of lists) {
    const partner = lists.find((other) => other !== list && other.length === list.length);
    const items =
      partner?.map((figure) => [...termsOf(figure.text)]) ??
      itemsIn(text.slice(list.at(-1)?.end, end), list.length) ??
      itemsIn(text.slice(0, list[0]?.start), list.length);
    if (!items) continue;
    const shared = list.flatMap(({ context }) => [...context]).filter(([term]) => !items.flat().includes(term));
    for (const [at, figure] of list.entries()) {
      const own = (items[at] as string[]).filter((term) => !items.every((item) => item.includes(term)));
      figure.context = new Map([...shared, ...own.map((term) => [term, PAIRED] as const)]);
    }
  }
  return figures;
}
