import type { Capture, Region, Span } from '../contract/capture.js';
import { createCapture } from '../custody/digest.js';
import { regionsAt } from '../text/regions.js';
import { sentencesAround } from '../text/sentences.js';

/** The next hop's judge needs the neighbours to resolve a pronoun or see a retraction. */
const NEIGHBOURS = 2;
/** How far back a passage's heading is looked for. */
const HEADING_REACH = 20_000;
const KINDS = ['heading', 'page', 'table_row', 'outside_main', 'interruption'] as const;

function headingOf({ text, regions }: Capture, { start }: Span): Span | undefined {
  const above = { start: Math.max(0, start - HEADING_REACH), end: start };
  const marked = regionsAt(regions, 'heading', above).at(-1);
  const earlier = marked ? '' : text.slice(above.start, start);
  const written = earlier.includes('# ') ? [...earlier.matchAll(/^#{1,6} .*/gm)].at(-1) : undefined;
  const heading = written
    ? { start: above.start + written.index, end: above.start + written.index + written[0].length }
    : marked;
  return heading && heading.end <= start ? heading : undefined;
}

/** The header of the Markdown table that a passage starts in, as far as the passage does not hold it. */
function tableHeaderOf({ text }: Capture, passage: Span): Span | undefined {
  if (text[passage.start] !== '|') return undefined;
  const lineAt = (at: number) => (at > 0 ? text.lastIndexOf('\n', at - 1) + 1 : 0);
  let start = lineAt(passage.start);
  while (start > 0 && /^[ \t]*\|/.test(text.slice(lineAt(start - 1), start))) start = lineAt(start - 1);
  const [header] = /^.*\r?\n(?:[ \t]*\|[-:| \t]+\r?\n)?/.exec(text.slice(start, passage.start)) ?? [];
  return header ? { start, end: start + header.length } : undefined;
}

/** The passages with their neighbours. */
function surroundings({ text }: Capture, spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const { before, within, after } = sentencesAround(text, span, NEIGHBOURS);
    const wide = { start: (before[0] ?? within[0] ?? span).start, end: (after.at(-1) ?? within.at(-1) ?? span).end };
    const last = merged.at(-1);
    if (last && wide.start <= last.end) last.end = Math.max(last.end, wide.end);
    else merged.push(wide);
  }
  return merged;
}

/** Only the cited passages of a capture, each as a partial capture with its heading, table header and neighbours. */
export function excerptCaptures(capture: Capture, spans: Span[]): Capture[] {
  return surroundings(capture, spans).map((passage) => {
    if (capture.text.slice(0, passage.start).trim() === '' && capture.text.slice(passage.end).trim() === '')
      return capture;
    // Line breaks at both ends say that it was cut between sentences, and not inside one. A cut that it had stays a cut.
    let text = capture.complete || passage.start > 0 ? '\n' : '';
    const regions: Region[] = [];
    const heading = headingOf(capture, passage);
    for (const piece of [heading, tableHeaderOf(capture, passage), passage].filter((each) => each !== undefined)) {
      const shift = text.length - piece.start;
      for (const region of KINDS.flatMap((kind) => regionsAt(capture.regions, kind, piece) as Region[])) {
        regions.push({
          ...region,
          start: Math.max(region.start, piece.start) + shift,
          end: Math.min(region.end, piece.end) + shift,
        });
      }
      text += capture.text.slice(piece.start, piece.end);
      if (piece === heading) text += '\n\n';
    }
    if (capture.complete || passage.end < capture.text.length) text += '\n';
    regions.sort((a, b) => a.start - b.start);
    return createCapture({ ...capture, text, complete: false, regions: regions.length > 0 ? regions : undefined });
  });
}
