import type { Capture, Span } from '../../contract/capture.js';
import { splitSentences } from '../../text/sentences.js';
import { type Block, blocksOf, type Readable } from './blocks.js';

/** What the index ranks: a stretch of text under one heading. */
export interface Passage extends Span {
  /** Words that belong to it without standing in it: its headings, and the headers of its table. */
  context: string;
}

/** Characters in a passage: about a long paragraph. */
const PASSAGE = 1200;
/** Characters that one fetch returns. A longer document is served in parts, so that its size slows no question. */
const PART = 400_000;

/** Cuts a span into pieces of at most `size`, at a line break or a space where there is one. */
export function cutToSize(text: string, { start, end }: Span, size: number): Span[] {
  const pieces: Span[] = [];
  while (end - start > size) {
    const head = text.slice(start, start + size);
    const gap = [head.lastIndexOf('\n'), head.lastIndexOf(' ')].find((at) => at > size / 2);
    const length = gap ?? (/[\ud800-\udbff]$/.test(head) ? size - 1 : size);
    pieces.push({ start, end: start + length });
    start += gap === undefined ? length : length + 1;
  }
  return [...pieces, { start, end }];
}

function piecesOf(text: string, block: Block): Span[] {
  if (block.end - block.start <= PASSAGE) return [block];
  const units = block.kind === 'code' ? [block] : splitSentences(text, block.start, block.end);
  return units.flatMap((unit) => cutToSize(text, unit, PASSAGE));
}

export function passagesOf(document: Readable): Passage[] {
  const passages: Passage[] = [];
  let headings: string[] | undefined;
  let hasHeaders = false;
  for (const block of blocksOf(document)) {
    for (const { start, end } of piecesOf(document.text, block)) {
      let passage = passages.at(-1);
      if (passage && headings === block.headings && end - passage.start <= PASSAGE) {
        passage.end = end;
      } else {
        passage = { start, end, context: block.headings.join('\n') };
        passages.push(passage);
        hasHeaders = false;
      }
      headings = block.headings;
      if (block.reading && !hasHeaders) passage.context += `\n${block.reading.slice(0, PASSAGE)}`;
      hasHeaders ||= block.reading !== undefined;
    }
  }
  return passages;
}

/** A document, or a stretch of a very long one, as `fetch` returns it. */
export type Part = Omit<Capture, 'sha256' | 'retrieved_at' | 'call'>;

/** A document as the parts that it is served in, each with its passages. */
export function partsOf(capture: Capture): { part: Part; passages: Passage[] }[] {
  const { sha256: _digest, retrieved_at: _time, call: _call, ...whole } = capture;
  const passages = passagesOf(capture);
  if (capture.text.length <= PART) return [{ part: whole, passages }];

  const groups: Passage[][] = [];
  for (const passage of passages) {
    const group = groups.at(-1);
    if (group?.[0] && passage.end - group[0].start <= PART) group.push(passage);
    else groups.push([passage]);
  }
  return groups.map((group, index) => {
    const from = index === 0 ? 0 : (groups[index - 1]?.at(-1)?.end ?? 0);
    const to = group.at(-1)?.end ?? from;
    const shift = <T extends Span>(span: T): T => ({
      ...span,
      start: Math.max(span.start, from) - from,
      end: Math.min(span.end, to) - from,
    });
    const regions = capture.regions?.filter(({ start, end }) => end > from && start < to).map(shift);
    return {
      part: { ...whole, text: capture.text.slice(from, to), regions, complete: false },
      passages: group.map(shift),
    };
  });
}
