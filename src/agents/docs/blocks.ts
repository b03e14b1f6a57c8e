import type { Capture, Span } from '../../contract/capture.js';

export interface Block extends Span {
  kind: 'prose' | 'item' | 'row' | 'code';
  /** The headings that it stands under, the outermost first. */
  headings: string[];
  /** For a table row: each cell beside its header. */
  reading?: string;
}

export type Readable = Pick<Capture, 'text' | 'regions'>;

const FENCE = /^[ \t>]*(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})[ \t\u00a0]+(?=\S)/;
const ITEM = /^[ \t]*(?:[-*+•▪◦]|\d{1,2}[.)])[ \t\u00a0]+(?=\S)/;
/** Lines that a reader never sees as text: rules, table separators, link definitions, lone tags. */
const FURNITURE = /^[\s|:=*_>-]*$|^ {0,3}\[[^\]^]{1,200}\]:\s|^\s*<\/?\w[^<>]{0,500}>\s*$/;
const FRONT_MATTER = /^---\r?\n[\w-]+:[\s\S]{0,4000}?\n---\r?\n/;
const LONGEST_HEADING = 200;

/** The visible blocks of a text in order: paragraphs, list items, table rows and code, each with its headings. */
export function blocksOf({ text: written, regions = [] }: Readable): Block[] {
  const text = withLineFeeds(written);
  const blocks: Block[] = [];
  const marked = regions.filter(({ kind }) => kind !== 'page');
  let next = 0;
  let trail: { level: number; text: string }[] = [];
  let headings: string[] = [];
  let open: Block | undefined;
  let fence: string | undefined;

  const begin = (kind: Block['kind'], start: number, end: number, reading?: string) => {
    const block = { kind, start, end, headings, reading };
    blocks.push(block);
    return block;
  };
  const enter = (level: number, heading: string) => {
    const words = heading.slice(0, LONGEST_HEADING).replace(/^[#\s]+|\s[\s#=-]*$/g, '');
    trail = [...trail.filter((outer) => outer.level < level), { level, text: words }];
    headings = trail.map((each) => each.text);
  };

  for (let start = FRONT_MATTER.exec(text)?.[0].length ?? 0, end = 0; start < text.length; start = end + 1) {
    end = lineEnd(text, start);
    const line = text.slice(start, end).trimEnd();
    const last = start + line.length;
    const mark = FENCE.exec(line)?.[1];
    if (fence !== undefined) {
      if (mark?.startsWith(fence) && line.endsWith(mark)) fence = open = undefined;
      else if (open && line) open.end = last;
      else if (line) open = begin('code', start, last);
      continue;
    }
    while ((marked[next]?.end ?? Infinity) <= start) next++;
    const first = last - line.trimStart().length;
    const candidate = marked[next];
    // A region that covers only a piece of the line, such as a footnote mark, leaves it running text.
    const whole = candidate && (candidate.kind === 'table_row' || (candidate.start <= first && candidate.end >= last));
    const region = line && whole && candidate.start < last ? candidate : undefined;
    const hashes = HEADING.exec(line)?.[1];
    const item = ITEM.exec(line)?.[0];
    const before = open;
    open = undefined;
    if (region) {
      if (region.kind === 'heading') enter(region.level, text.slice(region.start, region.end));
      if (region.kind === 'table_row') begin('row', region.start, region.end, region.reading);
      end = lineEnd(text, Math.max(end, region.end - 1));
    } else if (mark) fence = mark;
    else if (hashes) enter(hashes.length, line);
    else if (text.startsWith('<!--', first)) end = lineEnd(text, indexOrEnd(text, '-->', first));
    else if (FURNITURE.test(line)) continue;
    else if (text[first] === '|') {
      // Where the reader marked rows, an unmarked one is the header, which their readings repeat.
      if (candidate?.kind !== 'table_row') begin('row', first, last);
    } else if (item) open = begin('item', start + item.length, last);
    else if (before) open = Object.assign(before, { end: last });
    else open = begin('prose', first, last);
  }
  return blocks;
}

/** Old Macs end a line with a carriage return alone. Swapping it moves no offset. */
export const withLineFeeds = (text: string): string => text.replace(/\r(?!\n)/g, '\n');

function indexOrEnd(text: string, sought: string, from: number): number {
  const at = text.indexOf(sought, from);
  return at < 0 ? text.length : at;
}

const lineEnd = (text: string, from: number) => indexOrEnd(text, '\n', from);
