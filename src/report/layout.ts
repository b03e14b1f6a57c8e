import type { Report } from '../contract/report.js';

/** A claim, by its index in the report, or words of the answer that are not a claim. */
export type Piece = number | string;

export interface LayoutBlock {
  kind: 'heading' | 'paragraph' | 'item' | 'quote' | 'code';
  pieces: Piece[];
}

/** What was skipped but still belongs to the answer as its reader sees it. */
const SHOWN = new Set(['heading', 'label', 'question', 'conversation', 'lead-in', 'attribution', 'code']);

function kindOf(linePrefix: string): LayoutBlock['kind'] {
  if (/^ {0,3}#{1,6}\s/.test(linePrefix)) return 'heading';
  if (/^[\s>]*(?:[-*+]\s|\d+[.)]\s|\|)/.test(linePrefix)) return 'item';
  return /^\s*>/.test(linePrefix) ? 'quote' : 'paragraph';
}

/**
 * Sets a report's claims in the paragraphs, headings and lists of the answer that they came from. It is built from the
 * report and not from the answer's markup, so every claim is shown, and exactly as it was checked.
 */
export function layOut(report: Report, answer = ''): LayoutBlock[] {
  const placed: { piece: Piece; start: number; end: number; reason?: string }[] = [];
  const unplaced: LayoutBlock[] = [];
  for (const [piece, { location: { start, end } = {} }] of report.claims.entries()) {
    if (start !== undefined && end !== undefined && end <= answer.length) placed.push({ piece, start, end });
    else unplaced.push({ kind: 'paragraph', pieces: [piece] });
  }
  for (const { text, reason, start, end } of placed.length > 0 ? (report.skipped ?? []) : []) {
    if (SHOWN.has(reason) && start !== undefined && end !== undefined) placed.push({ piece: text, start, end, reason });
  }
  const blocks: LayoutBlock[] = [];
  let previousEnd = 0;
  for (const { piece, start, end, reason } of placed.sort((a, b) => a.start - b.start)) {
    const lines = answer.slice(previousEnd, start).split(/\r\n?|\n/);
    const last = blocks.at(-1);
    const named = reason === 'code' ? 'code' : reason === 'heading' || reason === 'label' ? 'heading' : undefined;
    const kind = named ?? kindOf(lines.at(-1) as string);
    const wraps =
      lines.length === 2 &&
      last?.kind !== 'heading' &&
      (kind === 'paragraph' || (kind === 'quote' && last?.kind === kind));
    if (last && last.kind !== 'code' && kind !== 'code' && (lines.length === 1 || wraps)) last.pieces.push(piece);
    else blocks.push({ kind, pieces: [piece] });
    previousEnd = Math.max(previousEnd, end);
  }
  return blocks.concat(unplaced);
}
