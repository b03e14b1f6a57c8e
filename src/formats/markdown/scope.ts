import type { Span } from '../../contract/capture.js';
import type { Citation } from '../../contract/claim.js';
import type { Observation } from '../../contract/report.js';
import { firstIndex } from '../../text/first-index.js';
import { checkLimit } from '../limits.js';
import { isClause, reasonToSkip, wordCount } from './assertions.js';
import type { Block } from './blocks.js';
import { withoutClosingPunctuation } from './quotations.js';
import type { Cited, Paragraph, Statement } from './statements.js';

/** Citations that a provider gave beside the text, for a span of the answer. An empty span marks a point. */
export interface Annotation extends Span {
  citations: Citation[];
  observations?: Observation[];
  /** The provider did not say which words they support, so they go to the claims of the span that have no others. */
  general?: boolean;
}

const CALLOUT = /^\W*(?:!\w+|note|tip|warning|important|caution|summary|tl;dr|key \w+|bottom line|disclaimer)\b[:\]]/i;

const isUncited = (statement: Statement) => statement.cited.length === 0;

/** Gives citations to claims that have none. An excerpt stays behind: it was chosen for another sentence. */
function lend(cited: Cited[], statements: Statement[]): boolean {
  const takers = statements.filter((each) => isUncited(each) && !reasonToSkip(each.text, each.role));
  if (cited.length === 0 || takers.length === 0) return false;
  const citations = cited.flatMap((each) => each.citations.map(({ quote: _, ...source }) => source));
  const loan = { at: Infinity, citations, observations: cited.flatMap((each) => each.observations) };
  for (const statement of takers) statement.cited.push(loan);
  return true;
}

/** A citation at the end covers the paragraph if it is the only one, or else if it stands apart from the last sentence. */
function shareWithinParagraph({ statements, closing, detached }: Paragraph): void {
  if (!closing || statements.length < 2) return;
  const earlier = statements.slice(0, -1);
  const lastCited = earlier.findLastIndex((statement) => !isUncited(statement));
  if (lastCited < 0 || detached) lend([closing], earlier.slice(lastCited + 1));
}

/** The blocks of one list, table or block quote, or a lone paragraph. */
function groupsOf(paragraphs: Paragraph[]): Paragraph[][] {
  const groups: Paragraph[][] = [];
  for (const paragraph of paragraphs) {
    const { container } = paragraph.block;
    if (container && container === groups.at(-1)?.[0]?.block.container) groups.at(-1)?.push(paragraph);
    else groups.push([paragraph]);
  }
  return groups;
}

const isAttribution = ({ text }: Statement) => /^(?:[—–―]|--?\s)/.test(text) && !isClause(text) && wordCount(text) < 15;

/** A block quote is a quotation, with perhaps a line that says whose: its own last, or the `next` one. */
function readBlockQuote(paragraphs: Paragraph[], next?: Statement): void {
  const statements = paragraphs.flatMap((paragraph) => paragraph.statements);
  const last = statements.at(-1);
  if (!last || CALLOUT.test(statements[0]?.text ?? '')) return;
  const attribution = statements.length > 1 && isAttribution(last) ? statements.pop() : next;
  if (attribution && isAttribution(attribution)) {
    lend(attribution.cited, statements);
    attribution.role = 'attribution';
  }
  // Quote marks inside it say exactly which words are quoted.
  if (statements.some(({ text }) => /^["“„«「‘']/.test(text))) return;
  for (const statement of statements)
    statement.quotations = [{ at: 0, words: withoutClosingPunctuation(statement.text) }];
}

/** A sentence that ends in a colon passes its citations on to the list, table or quotation under it. */
function shareFromLeadIn(paragraphs: Paragraph[], index: number): void {
  const { block, statements } = paragraphs[index] as Paragraph;
  const leadIn = statements.at(-1);
  if (!leadIn || isUncited(leadIn) || !/[:：]$/.test(leadIn.text)) return;
  const container = paragraphs[index + 1]?.block.container;
  const isUnder = (other?: Block) =>
    container && other?.container === container && (!block.container || other.depth > block.depth);
  let end = index + 1;
  while (isUnder(paragraphs[end]?.block)) end++;
  leadIn.lent = lend(
    leadIn.cited,
    paragraphs.slice(index + 1, end).flatMap((paragraph) => paragraph.statements),
  );
}

/** Gives each citation to all the statements that a reader would take it to cover. */
export function shareCitations(paragraphs: Paragraph[]): void {
  let previous: Statement[] = [];
  const groups = groupsOf(paragraphs);
  for (const [index, group] of groups.entries()) {
    const statements = group.flatMap((paragraph) => paragraph.statements);
    const { block } = group[0] as Paragraph;
    readBlockQuote(
      group.filter((paragraph) => paragraph.block.inQuote),
      groups[index + 1]?.[0]?.statements[0],
    );
    let uncovered: Statement[] = block.container ? [] : previous;
    for (const paragraph of group) {
      shareWithinParagraph(paragraph);
      // A line that is only a citation covers what stands just above it.
      if (paragraph.statements.length > 0) uncovered = paragraph.statements;
      else if (paragraph.closing) {
        const last = uncovered.at(-1);
        if (!lend([paragraph.closing], uncovered) && last && !last.role) last.cited.push(paragraph.closing);
        uncovered = uncovered.slice(-1);
      }
    }
    if (block.kind === 'header') lend(group[0]?.statements[0]?.cited ?? [], statements);
    previous = statements;
  }
  // From the end, so that the nearest lead-in comes first.
  for (let index = paragraphs.length - 1; index >= 0; index--) shareFromLeadIn(paragraphs, index);
}

/** `statements` are in the order of the answer. */
export function annotate(statements: Statement[], annotations: Annotation[]): void {
  let count = 0;
  for (const { start, end, citations, observations = [], general } of annotations) {
    const from = firstIndex(statements, (statement) => statement.end > start);
    const overlapped = statements.slice(
      from,
      firstIndex(statements, (statement) => statement.start >= end),
    );
    const cited = { at: Infinity, citations, observations };
    count += overlapped.length;
    checkLimit('citations', count);
    if (general) lend([cited], overlapped);
    else if (end > start && overlapped.length > 0) for (const statement of overlapped) statement.cited.push(cited);
    else
      statements[Math.max(0, firstIndex(statements, (statement) => statement.start >= start) - 1)]?.cited.push(cited);
  }
}
