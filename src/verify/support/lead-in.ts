import { isInstruction } from './instructions.js';
import type { SourceView } from './source-view.js';
import { type Unit, unitsOf } from './units.js';

const LIST_ITEM = /^([ \t]*)(?:[-*+•▪◦]|\d{1,3}[.)])\s/;
/** How far above an item its list may begin, and how long the sentence before the list may be. */
const [LIST_REACH, LEAD_IN_REACH] = [20_000, 1000];

/** Where the line ends that introduces the list around an offset: a paragraph, a heading or an outer item. */
function listStart(text: string, offset: number): number | undefined {
  const lines = text.slice(Math.max(0, offset - LIST_REACH), offset + 8).split('\n');
  let end = Math.min(text.length, offset + 8);
  let depth: number | undefined;
  for (const line of lines.toReversed()) {
    const indent = LIST_ITEM.exec(line)?.[1]?.length;
    const isOutside = indent === undefined ? /^\S/.test(line) : indent < (depth ?? 0);
    if (isOutside) return depth === undefined ? undefined : end;
    if (indent !== undefined) depth ??= indent;
    end -= line.length + 1;
  }
  return undefined;
}

/** The units that may introduce a unit: the one before it and, for a part of a list, the one before the list. */
export function leadInsOf({ capture, units }: SourceView, index: number): Unit[] {
  const end = listStart(capture.text, (units[index] as Unit).start);
  const beforeList =
    end === undefined ? undefined : unitsOf(capture, { start: Math.max(0, end - LEAD_IN_REACH), end }).at(-1);
  return [units[index - 1], beforeList].filter((unit): unit is Unit => unit !== undefined && !isInstruction(unit.text));
}
