import type { Region } from './capture.js';
import { byStart, type Row, tableRegions } from './table-regions.js';

const HAS_STRUCTURE = /[#|]|<!--|^ {0,3}(?:==|--)/m;
const HEADING = /^ {0,3}(#{1,6})[ \t]+(?=\S)/;
const UNDERLINE = /^ {0,3}(?:={2,}|-{2,})[ \t]*$/;
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s/;
const FENCE = /^[ \t]*(`{3,}(?!.*`)|~{3,})/;

const splitCells = (line: string) =>
  line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());

const isTableRule = (line: string) => line.includes('|') && splitCells(line).every((cell) => /^:?-+:?$/.test(cell));

/** Where a comment opens in a line, outside its code spans. */
function commentIn(line: string, from: number): number {
  const marks = /`[^`]*`|<!--/g;
  marks.lastIndex = from;
  for (let mark = marks.exec(line); mark; mark = marks.exec(line)) if (mark[0] === '<!--') return mark.index;
  return -1;
}

/**
 * The headings, table rows and comments of Markdown. It goes by lines, because a full parser takes about a second a
 * megabyte and the text itself is kept as it is.
 */
export function markdownRegions(text: string, from = 0): Region[] {
  if (!HAS_STRUCTURE.test(text)) return [];
  const regions: Region[] = [];
  const lines = /([^\r\n]*)(?:\r\n?|\n|$)/y;
  let table: Row[] = [];
  let fence = '';
  let hiddenUntil = 0;
  let heading = '';
  let caption = '';
  let previous = { line: '', start: 0, opensBlock: true };
  const endTable = () => {
    for (const region of tableRegions(table, caption.length < 300 && caption ? caption : heading)) regions.push(region);
    table = [];
    caption = '';
  };
  const addRow = (line: string, start: number, header: boolean) =>
    table.push({ start, end: start + line.length, cells: splitCells(line).map((cell) => ({ text: cell, header })) });

  for (lines.lastIndex = from; lines.lastIndex < text.length;) {
    const start = lines.lastIndex;
    const line = (lines.exec(text) as RegExpExecArray)[1] as string;
    const end = start + line.length;
    const opened = start < hiddenUntil ? undefined : FENCE.exec(line)?.[1];
    let prose = '';
    if (table.length > 0 && !line.includes('|')) endTable();
    if (fence || opened) {
      fence = !fence ? (opened as string) : opened?.startsWith(fence) ? '' : fence;
    } else if (start >= hiddenUntil) {
      const marks = HEADING.exec(line);
      if (marks) {
        heading = line.slice(marks[0].length).trimEnd().replace(/ #+$/, '');
        caption = '';
        const at = start + marks[0].length;
        regions.push({ kind: 'heading', level: (marks[1] as string).length, start: at, end: at + heading.length });
      } else if (table.length > 0) addRow(line, start, false);
      else if (previous.line && isTableRule(line)) addRow(previous.line, previous.start, true);
      else if (previous.line && previous.opensBlock && UNDERLINE.test(line)) {
        heading = previous.line.trimEnd();
        const level = line.includes('=') ? 1 : 2;
        regions.push({ kind: 'heading', level, start: previous.start, end: previous.start + heading.length });
      } else {
        if (previous.line) caption = LIST_ITEM.test(previous.line) ? '' : previous.line.trim();
        prose = line.trim() && line;
      }
    }
    if (!fence && end > hiddenUntil && line.includes('<!--')) {
      for (
        let at = commentIn(line, Math.max(0, hiddenUntil - start));
        at >= 0;
        at = commentIn(line, hiddenUntil - start)
      ) {
        const close = text.indexOf('-->', start + at + 2);
        hiddenUntil = close < 0 ? text.length : close + 3;
        regions.push({ kind: 'outside_main', reason: 'hidden', start: start + at, end: hiddenUntil });
      }
    }
    previous = { line: prose, start, opensBlock: !previous.line };
  }
  endTable();
  return regions.sort(byStart);
}
