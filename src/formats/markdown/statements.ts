import type { Span } from '../../contract/capture.js';
import type { Citation } from '../../contract/claim.js';
import type { Observation } from '../../contract/report.js';
import { firstIndex } from '../../text/first-index.js';
import { splitSentences } from '../../text/sentences.js';
import { columnOf } from '../claim-list.js';
import { asserts, type Role } from './assertions.js';
import type { Block } from './blocks.js';
import type { Cluster } from './citing.js';
import { SOURCE_WORD } from './labels.js';
import { CELL } from './plain-text.js';
import { findQuoted, isQuotation, type Quoted, withoutClosingPunctuation } from './quotations.js';

/** Citations that stand together at one place in a statement. */
export interface Cited {
  /** Orders it among the statement's quotations. */
  at: number;
  citations: Citation[];
  observations: Observation[];
}

/** A sentence or table row, before it is known to be a claim. Its span is in the answer. */
export interface Statement extends Span {
  text: string;
  role?: Role;
  /** It introduces a list, table or quotation, and passed its citations on to that. */
  lent?: boolean;
  cited: Cited[];
  quotations: { at: number; words: string }[];
}

/** The statements of one block. */
export interface Paragraph {
  block: Block;
  statements: Statement[];
  /** The citations at its very end, or all of them if it has no words. */
  closing?: Cited;
  /** They stand apart from the last sentence, as in `… rose. (Source: …)`. */
  detached?: boolean;
}

const SOURCE_COLUMN = new RegExp(`^${SOURCE_WORD}(?:\\(s\\))?$`, 'iu');

export const tidy = (text: string): string => text.replace(/[\s\uE203-\uE206]+/g, ' ').trim();

/** A row reads as its cells, each after its header. A table with a column of claims is a claim list. */
function readRow(text: string, headers: string[] = []): { text: string; quote?: string } {
  const names = headers.map((header) => tidy(header.replace(/\[\^?\d+\]/g, '')));
  const columns = names.map((name) => columnOf(name)?.column);
  const isClaimList = columns.includes('claim') && columns.includes('url');
  let quote: string | undefined;
  const cells = text.split(CELL).map((written, column) => {
    const [cell, name = ''] = [tidy(written), names[column]];
    const namesSource = column > 0 && (SOURCE_COLUMN.test(name) || columns[column] === 'url');
    if (!cell || (namesSource && !asserts(cell)) || (/^(?:#|no\.?)$/i.test(name) && isClaimList)) return '';
    if (columns[column] !== 'quote' || !isClaimList)
      return name && columns[column] !== 'claim' ? `${name}: ${cell}` : cell;
    quote = /\p{L}/u.test(cell) ? cell.replace(/^["“](.*)["”]$/, '$1') : undefined;
    return '';
  });
  return { text: cells.filter(Boolean).join('; '), quote };
}

/** Sentences, but for a break inside quote marks: a quotation stays whole, with the words that introduce it. */
function sentencesOf(text: string, quoted: Quoted[]): Span[] {
  const sentences: Span[] = [];
  for (const sentence of splitSentences(text)) {
    const last = sentences.at(-1);
    const around = quoted[firstIndex(quoted, ({ end }) => end > sentence.start)];
    const isDebris = !/[\p{L}\p{N}]/u.test(text.slice(sentence.start, sentence.end));
    if (last && around && around.start < last.end) last.end = sentence.end;
    else if (!isDebris) sentences.push(sentence);
  }
  return sentences;
}

/** Takes the pointers out of a block's text. `placed` says where each cluster stood in what is left. */
function withoutPointers({ plain, start, end, kind }: Block, clusters: Cluster[]) {
  const parts: string[] = [];
  const placed: Span[] = [];
  const shifts = [{ start: 0, origin: start }];
  let length = 0;
  let cursor = start;
  for (const cluster of clusters) {
    let lead = plain.text.slice(cursor, cluster.start);
    const next = plain.text[cluster.end] ?? '';
    if (!cluster.words) {
      let kept = lead.length;
      while (/[ \u00A0]/.test(lead[kept - 1] ?? '')) kept--;
      // Words on both sides must not be joined, and a full stop must not be doubled.
      lead = lead.slice(0, kept) + (/[A-Za-z\d]/.test(next) && kept > 0 ? ' ' : '');
    }
    const doubled = !cluster.words && next === '.' && /[.!?]["”]?$/.test(lead.slice(-2));
    parts.push(lead, cluster.words);
    placed.push({ start: length + lead.length, end: length + lead.length + cluster.words.length });
    length += lead.length + cluster.words.length;
    cursor = cluster.end + (doubled ? 1 : 0);
    // A marker after a full stop shows that the sentence ends there, even if the stop is that of "U.S."
    if (
      !cluster.words &&
      kind === 'paragraph' &&
      lead.endsWith('.') &&
      /^ \p{Lu}\p{Ll}/u.test(plain.text.slice(cursor, cursor + 3))
    ) {
      parts.push('\n\n');
      length += 2;
    }
    shifts.push({ start: length, origin: cursor });
  }
  parts.push(plain.text.slice(cursor, end));
  const origin = (offset: number) => {
    const shift = shifts[firstIndex(shifts, (each) => each.start > offset) - 1] as (typeof shifts)[number];
    return shift.origin + offset - shift.start;
  };
  return { text: parts.join(''), placed, origin };
}

export function readParagraph(block: Block, clusters: Cluster[]): Paragraph {
  const { text, placed, origin } = withoutPointers(block, clusters);
  const quoted = findQuoted(text);
  const isRow = block.kind === 'row' || block.kind === 'header';
  const whole = /[\p{L}\p{N}]/u.test(text) ? [{ start: 0, end: text.length }] : [];
  const spans = isRow ? whole : sentencesOf(text, quoted);
  const role = block.kind === 'heading' ? 'heading' : block.kind === 'header' ? 'table header' : undefined;
  const statements = spans.map(({ start, end }): Statement => {
    const words = text.slice(start, end);
    const span = block.plain.locate({ start: origin(start), end: origin(end - 1) + 1 });
    const row = isRow ? readRow(words, block.headers) : undefined;
    const quotations = row?.quote ? [{ at: 0, words: row.quote }] : [];
    return { start: span.start, end: span.end, text: row?.text || tidy(words), role, cited: [], quotations };
  });
  const indexAt = (offset: number) => Math.max(0, firstIndex(spans, ({ start }) => start > offset) - 1);

  for (const each of quoted) {
    if (!isQuotation(each, text) || block.plain.isLiteral(origin(each.start))) continue;
    statements[indexAt(each.start)]?.quotations.push({ at: each.start, words: withoutClosingPunctuation(each.words) });
  }
  const paragraph: Paragraph = { block, statements };
  for (const [index, { citations, observations, words, start: written }] of clusters.entries()) {
    if (citations.length + observations.length === 0) continue;
    const { start, end } = placed[index] as Span;
    const cited = { at: end, citations, observations };
    // A pointer belongs to the words before it, unless it opens a line that has words of its own.
    const opensLine = text[start - 1] === '\n' && /^ ?[^\s]/.test(text.slice(start, start + 2));
    const first = indexAt(words ? start : opensLine ? start + 1 : start - 1);
    const last = words ? indexAt(end - 1) : first;
    for (let at = first; at <= last; at++) statements[at]?.cited.push(cited);
    if (words || end < (spans.at(-1)?.end ?? 0) - 2) continue;
    const earlier = statements.length === 0 ? paragraph.closing : undefined;
    for (const citation of earlier ? citations : []) earlier?.citations.push(citation);
    for (const observation of earlier ? observations : []) earlier?.observations.push(observation);
    paragraph.closing = earlier ?? cited;
    paragraph.detached = end >= (spans.at(-1)?.end ?? 0) && !/[[【\uE200]/.test(block.plain.text[written] as string);
  }
  return paragraph;
}
