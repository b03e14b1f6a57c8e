import type { Region, Span } from '../../contract/capture.js';
import { byStart, tableRegions } from '../../contract/table-regions.js';
import { type Line, textOf } from './lines.js';
import { findTables } from './tables.js';

const PAGE_NUMBER = /^(?:page |seite |p\. ?)?[-– ]*(?:\d{1,4}|[ivx]{1,5})(?: ?(?:\/|of|von) ?\d+)?[-– ]*$/i;
const CAPTION =
  /^(?:Fig(?:ure|ura|\.)?|Tab(?:le|la|elle|leau|\.)|Abb(?:ildung|\.)|Box|Exhibit|Chart|Listing) ?[A-Z]?\d+(?:\.\d+)?(?:[.:|]| [\p{Lu}|–—-]|$)/u;
const FINISHED = /[.!?:。][)"”’]?[⁰¹²³⁴-⁹⁻,]*$/;
/** Raised numbers after a word or a stop cite a note. After a figure, a unit or a variable they are an exponent. */
const NOTE_MARK =
  /(?<!\b(?:feet|foot|inch|yard|mile|\w*met(?:er|re))(?:e?s)? ?)(?<=\p{L}{4}|[\p{L})”’%][.,;:!?”’]|\d{4}[.,;]) ?[⁰¹²³⁴-⁹]+(?:[ ,⁻]{1,2}[⁰¹²³⁴-⁹]+)*/gu;
/** Floats can fill a page, and no more, between two lines of a sentence. */
const MOST_PAGES_CROSSED = 3;

/** The size in which most of the text is set. */
export function bodySize(lines: Line[]): number {
  const weights = new Map<number, number>();
  for (const { size, runs } of lines) {
    const key = Math.round(size * 10) / 10;
    if (runs.length === 1) weights.set(key, (weights.get(key) ?? 0) + (runs[0]?.text.length ?? 0));
  }
  const sizes = [...weights].sort((a, b) => b[1] - a[1]);
  // References in small type can outweigh a short article.
  const major = sizes.filter(([, weight]) => weight * 2 > (sizes[0]?.[1] ?? 0));
  return Math.max(0, ...major.map(([size]) => size));
}

/** Page numbers, and lines that stand at the same height in the margin of several pages. */
function runningLines(lines: Line[]): Set<Line> {
  const keyOf = (line: Line) => `${Math.round(line.y / 4)} ${textOf(line).replace(/\d+/g, '#')}`;
  const inMargin = lines.filter((line) => line.inMargin);
  const pages = new Map<string, Set<number>>();
  for (const line of inMargin) pages.set(keyOf(line), (pages.get(keyOf(line)) ?? new Set<number>()).add(line.page));
  // Sentences and rows that differ only in their figures are content, where a header differs only in its page number.
  const figures = new Map<string, string[]>();
  const varied = new Set<string>();
  for (const line of inMargin) {
    const numbers = textOf(line).match(/\d+/g) ?? [];
    const first = figures.get(keyOf(line)) ?? numbers.flatMap((value) => [value, String(Number(value) - line.page)]);
    figures.set(keyOf(line), first);
    const steady = numbers.every(
      (value, at) => value === first[2 * at] || String(Number(value) - line.page) === first[2 * at + 1],
    );
    if (!steady) varied.add(keyOf(line));
  }
  const repeats = (line: Line) => (pages.get(keyOf(line))?.size ?? 0) > 1 && !varied.has(keyOf(line));
  const isPageNumber = (line: Line) => PAGE_NUMBER.test(textOf(line)) && !varied.has(keyOf(line));
  return new Set(inMargin.filter((line) => repeats(line) || isPageNumber(line)));
}

function startsBlock(previous: Line, line: Line): boolean {
  if (Math.abs(previous.size - line.size) > 0.6 || previous.upright !== line.upright) return true;
  const drop = Math.abs(previous.y - line.y);
  const finished = FINISHED.test(previous.runs.at(-1)?.text.slice(-20) ?? '');
  // The next column or page, or double spacing, carries on an unfinished sentence.
  if (line.page !== previous.page || (line.upright && line.y > previous.y)) return finished;
  if (drop > 1.7 * line.size) return finished || drop > 2.6 * line.size || !/^\p{Ll}/u.test(line.runs[0]?.text ?? '');
  return finished && (line.runs[0]?.left ?? 0) - (previous.runs[0]?.left ?? 0) > 0.7 * line.size;
}

/** Sets a document's lines as text, and marks its pages, headings, tables and all that interrupts a sentence. */
export function layOut(lines: Line[]): { text: string; regions: Region[] } {
  const body = bodySize(lines);
  const running = runningLines(lines);
  const tables = findTables(lines.filter((line) => !running.has(line)));
  const inTable = new Set(tables.flatMap((table) => [...table.keys()]));
  const spans = new Map<Line, Span & { caption: string }>();
  const regions: Region[] = [];
  const pieces: string[] = [];
  let length = 0;
  let previous: Line | undefined;
  let page: (Region & { kind: 'page' }) | undefined;
  let lastOfBody: { line: Line; finished: boolean } | undefined;
  let aside: (Span & { hasHeading: boolean }) | undefined;
  let block = '';

  for (const line of lines) {
    const between = inTable.has(line) ? ' | ' : ' ';
    const text = line.runs.map((run) => run.text).join(between);
    const apart = (a: Line) => running.has(a) || running.has(line) || inTable.has(a) !== inTable.has(line);
    const opens = !previous || apart(previous) || (!inTable.has(line) && startsBlock(previous, line));
    const gap = !previous ? '' : opens ? '\n\n' : '\n';
    const span = { start: length + gap.length, end: length + gap.length + text.length };
    pieces.push(gap, text);
    length = span.end;
    spans.set(line, { ...span, caption: block });
    if (!inTable.has(line))
      block = opens || line.page !== previous?.page ? text : block.length < 300 ? `${block} ${text}` : block;
    previous = line;

    if (page?.number !== line.page) {
      page = { kind: 'page', number: line.page, ...span };
      regions.push(page);
    }
    page.end = span.end;
    let at = span.start;
    for (const run of line.runs) {
      for (const { start, end } of run.hidden ?? [])
        regions.push({ kind: 'outside_main', reason: 'hidden', start: at + start, end: at + end });
      at += run.text.length + between.length;
    }
    for (const { 0: mark, index } of /[⁰¹²³⁴-⁹]/.test(text) ? text.matchAll(NOTE_MARK) : []) {
      regions.push({ kind: 'interruption', start: span.start + index, end: span.start + index + mark.length });
    }
    const isHeading = !running.has(line) && line.size > body * 1.12 && text.length < 200 && /\p{L}{2}/u.test(text);
    if (running.has(line)) regions.push({ kind: 'interruption', ...span });
    else if (isHeading) regions.push({ kind: 'heading', level: line.size > body * 1.5 ? 1 : 2, ...span });

    if (running.has(line) || inTable.has(line) || CAPTION.test(block) || Math.abs(line.size - body) > 0.35) {
      aside = { start: aside?.start ?? span.start, end: span.end, hasHeading: isHeading || Boolean(aside?.hasHeading) };
      continue;
    }
    if (aside && lastOfBody && line.page - lastOfBody.line.page <= MOST_PAGES_CROSSED) {
      // Text in another size is skipped only where the flow breaks: within a column it is part of what is said.
      const flowBreaks = line.page !== lastOfBody.line.page || line.y > lastOfBody.line.y;
      const isFloat = lastOfBody.line.y - line.y > 6 * body && /^\p{Ll}/u.test(text);
      const carriesOn = lastOfBody.finished ? flowBreaks && !aside.hasHeading : flowBreaks || isFloat;
      if (carriesOn) regions.push({ kind: 'interruption', start: aside.start, end: aside.end });
    }
    aside = undefined;
    lastOfBody = { line, finished: FINISHED.test(text.slice(-20)) };
  }

  for (const table of tables) {
    const rows = [...table].map(([line, cells]) => ({ ...(spans.get(line) as Span & { caption: string }), cells }));
    const caption = rows[0]?.caption ?? '';
    for (const region of tableRegions(rows, CAPTION.test(caption) || caption.length < 150 ? caption : ''))
      regions.push(region);
  }
  return { text: pieces.join(''), regions: regions.sort(byStart) };
}
