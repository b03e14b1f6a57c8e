import type { Span } from '../../contract/capture.js';
import { asserts, isClause } from './assertions.js';
import { type Block, part, textOf } from './blocks.js';
import { LABEL, SOURCE_WORD } from './labels.js';
import { findQuoted } from './quotations.js';
import { type Entry, readEntry } from './source-entry.js';

export interface Separated {
  prose: Block[];
  /** The entries of one list have no prose between them. */
  lists: Entry[][];
  /** The spans of the answer that only announce or divide a list. */
  headings: Span[];
}

const HEADING = new RegExp(
  `^[^\\p{L}]{0,6}(?:(?:key|main|cited|primary|data|web|list of|notes and|selected) )?(?:${SOURCE_WORD}|notes|further reading)` +
    `(?: (?:used|cited|consulted|list|(?:and|&) \\p{L}+(?: reading)?))?[ \\u00A0]*(?:[:：]\\s*|$)`,
  'iu',
);
const NEXT_ON_LINE = /(?<=[\s;,])\[\d{1,6}\]:? (?=\S)/g;
const MARKER_IN_TEXT = /\S ?(?:[[【(]\D{0,10}\d|[⁰¹²³⁴-⁹])/;

/** Cuts a paragraph where a source heading or an entry may begin, and where prose goes on after one. */
function piecesOf(block: Block, underHeading: boolean): Block[] {
  if (block.kind !== 'paragraph') return [block];
  const cuts = [0];
  let inEntries = underHeading;
  let afterLink = false;
  for (const { 0: line, index } of block.plain.text.matchAll(/.+/g)) {
    const heading = HEADING.exec(line)?.[0] ?? '';
    const hasLink = block.plain.linksIn({ start: index, end: index + line.length }).length > 0;
    const label = LABEL.exec(line.slice(heading.length));
    const opensList =
      heading !== '' &&
      (heading.length === line.length || (label !== null && /\p{L}/u.test(line.slice(heading.length))));
    const opensEntry = label !== null && (inEntries || hasLink || label[1] !== undefined || /\.\w{2,4}$/.test(line));
    if (opensList) cuts.push(index, index + heading.length);
    else if (opensEntry) cuts.push(index);
    else if (inEntries && !/^["“>]/.test(line) && (afterLink || (line.endsWith('.') && isClause(line))))
      cuts.push(index);
    inEntries ||= opensList || opensEntry;
    for (const next of inEntries && label ? line.matchAll(NEXT_ON_LINE) : []) {
      if (next.index > heading.length + 2) cuts.push(index + next.index);
    }
    afterLink = hasLink;
  }
  if (cuts.length === 1) return [block];
  return cuts.map((cut, at) => part(block, cut, cuts[at + 1] ?? block.end)).filter((piece) => textOf(piece).trim());
}

/** Parts the source lists from the prose. */
export function separateSources(blocks: Block[]): Separated {
  const prose: Block[] = [];
  const lists: Entry[][] = [];
  const headings: Span[] = [];
  const setting = {
    underHeading: false,
    underNotes: false,
    hasMarkers: blocks.some(({ plain }) => MARKER_IN_TEXT.test(plain.text)),
  };
  let list: Entry[] = [];
  for (const whole of blocks) {
    for (const block of piecesOf(whole, setting.underHeading)) {
      const text = textOf(block).trim();
      const last = list.at(-1);
      if (HEADING.exec(text)?.[0] === text || (setting.underHeading && block.kind === 'header' && !asserts(text))) {
        headings.push(block.plain.locate(block));
        setting.underHeading = true;
        if (block.kind !== 'header') setting.underNotes = /^\P{L}*(?:key |main )?notes\P{L}*$/iu.test(text);
        continue;
      }
      if (setting.underHeading && block.inQuote && last?.citations.length === 1 && !last.citations[0]?.quote) {
        const quote = findQuoted(text).find(({ start }) => start === 0)?.words ?? text;
        last.citations = last.citations.map((citation) => ({ ...citation, quote }));
        continue;
      }
      const entry = readEntry(block, setting, list.length + 1);
      if (entry) {
        if (list.push(entry) === 1) lists.push(list);
        if (entry.note) prose.push(entry.note);
        continue;
      }
      prose.push(block);
      list = [];
      // A list may be divided under labels, such as "Press:" or "Official sources".
      setting.underHeading &&= /^(?:\p{L}+ ){1,2}(?:sources|references):?$|^\p{L}+(?: \p{L}+)?:$/iu.test(text);
    }
  }
  return { prose, lists, headings };
}
