import type { Span } from '../../contract/capture.js';
import type { Citation, Claim, Submission } from '../../contract/claim.js';
import type { Location, Skipped } from '../../contract/report.js';
import { checkLimit, checkMatches } from '../limits.js';
import { lineAt, lineStarts } from '../positions.js';
import { describeSource, type ImportOptions, invalidClaim } from '../submission.js';
import { isTitleCase, reasonToSkip, wordCount } from './assertions.js';
import { readBlocks } from './blocks.js';
import { citationsOf } from './citations.js';
import { type Context, findClusters } from './citing.js';
import { type Annotation, annotate, shareCitations } from './scope.js';
import { separateSources } from './source-list.js';
import { type Paragraph, readParagraph, type Statement, tidy } from './statements.js';
import { targetsOf } from './targets.js';

export type { Annotation };

/** An answer's text, with the citations that came beside it. */
export interface AnnotatedText {
  text: string;
  annotations?: Annotation[];
  /** The targets of its markers, by label. */
  labelled?: Map<string, Citation[]>;
  /** What is known of the sources that it links to. */
  known?: Citation[];
}

export interface ProseSubmission extends Submission {
  claims: Claim[];
}

const MARK = /[\n|*_`[<>&\\(【。！？¹²³⁴-⁹\uE200]|[.!?+)-]\s|\r(?!\n)|:\/\/|www\./g;

/** Such as "Windows 11". In a heading its number is no figure if the prose, which is checked, uses the name too. */
const NUMBERED_NAME = /\b[a-z]?[A-Z][A-Za-z]{1,30} \d{1,4}(?:\.\d{1,2})?\b(?![%.,]\d|%)/g;

/** Words in bold that open a block are a heading in all but syntax, and so is a bare title on a line of its own. */
function markLabel({ block, statements }: Paragraph, answer: string): void {
  const [first] = statements;
  if (!first || first.role || block.kind !== 'paragraph') return;
  const { text, start, end } = first;
  const isOpen = !/[.!。]$/.test(text);
  const isBold =
    /(?:\*\*|<(?:h[1-6]|summary|b|strong)>)$/i.test(answer.slice(Math.max(0, start - 9), start)) &&
    /^[^*<]+(?:\*\*|<\/)$/.test(answer.slice(start, end + 2));
  const isTitle =
    isOpen &&
    !block.container &&
    statements.length === 1 &&
    (isTitleCase(text) || /^[A-Za-z]+(?: [A-Za-z]+)?$/.test(text));
  // In a list, a bold line is more often a point that is stressed.
  const mayBeLong = isOpen && (!block.container || text.endsWith(':') || isTitleCase(text));
  if ((isBold && (mayBeLong || wordCount(text) <= 2)) || isTitle) first.role = 'label';
}

export function importAnnotated(input: AnnotatedText, { file }: ImportOptions = {}): ProseSubmission {
  const answer = input.text;
  checkLimit('markdownCharacters', answer.length);
  checkMatches('markdownMarks', answer, MARK);
  const starts = lineStarts(answer);
  const locate = ({ start, end }: Span): Location => ({
    ...(file && { file }),
    line: lineAt(starts, start),
    start,
    end,
  });
  const claims: Claim[] = [];
  const skipped: Skipped[] = [];
  const skip = (span: Span, reason: string, text = answer.slice(span.start, span.end).trim()) =>
    skipped.push({ text, reason, ...locate(span) });

  const { blocks, verbatim } = readBlocks(answer, starts);
  const { prose, lists, headings } = separateSources(blocks);
  const firstProse = prose.find(({ kind }) => kind !== 'heading');
  const context: Context = {
    targets: targetsOf(lists, firstProse?.plain.origin(firstProse.start) ?? 0, input.labelled),
    roundMarkers: !prose.some(({ plain, start, end }) => /\[\^?\d+\]/.test(plain.text.slice(start, end))),
    lastNumber: 0,
    resolved: 0,
  };
  const paragraphs = prose.map((block) => {
    const { clusters, verdicts } = findClusters(block, context);
    for (const verdict of verdicts) skip(block.plain.locate(verdict), 'verdict mark');
    const paragraph = readParagraph(block, clusters);
    if (paragraph.statements.length === 0 && paragraph.closing) skip(block.plain.locate(block), 'citation');
    markLabel(paragraph, answer);
    return paragraph;
  });
  const statements = paragraphs.flatMap((paragraph) => paragraph.statements);
  annotate(statements, input.annotations?.filter(({ general }) => !general) ?? []);
  shareCitations(paragraphs);
  annotate(statements, input.annotations?.filter(({ general }) => general) ?? []);

  for (const { kind, text, ...span } of blocks.flatMap(({ plain }) => plain.asides)) {
    if (kind === 'comment') skip(span, kind, text);
    else statements.push({ ...span, text: tidy(text), role: kind, cited: [], quotations: [] });
  }
  const known = new Map(input.known?.map((source) => [source.url, source]));
  const names = new Set(statements.flatMap(({ text, role }) => (role ? [] : (text.match(NUMBERED_NAME) ?? []))));
  let citationCount = 0;
  for (const statement of statements) {
    const reason = whyNoClaim(statement, names);
    if (reason) {
      skip(statement, reason, statement.text);
      continue;
    }
    const citations = citationsOf(statement).map((each) => describeSource({ ...known.get(each.url), ...each }));
    const seen = new Map(statement.cited.flatMap((each) => each.observations).map((each) => [each.message, each]));
    citationCount += citations.length + seen.size;
    checkLimit('citations', citationCount);
    checkLimit('claims', claims.length + 1);
    const observations = seen.size > 0 && { observations: Array.from(seen.values()) };
    claims.push({ claim: statement.text, citations, location: locate(statement), ...observations });
  }

  for (const entry of lists.flat()) skip(entry, 'source list', entry.text);
  for (const heading of headings) skip(heading, 'source list');
  for (const { kind, ...span } of verbatim) {
    if (kind !== 'unclosed code') skip(span, kind);
    else {
      const message = 'This code fence is never closed, so the text after it could not be checked.';
      claims.push(invalidClaim(answer.slice(span.start, span.end), message, locate(span)));
    }
  }
  claims.sort((a, b) => (a.location?.start ?? 0) - (b.location?.start ?? 0));
  skipped.sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
  return { claims, answer, skipped };
}

/** Whatever its writer cited is a claim, unless it only hands its citations on. `names` are those that the prose uses. */
function whyNoClaim({ text, role, cited, lent }: Statement, names: Set<string>): string | undefined {
  if (cited.length > 0 && !lent && role !== 'attribution' && role !== 'table header') return undefined;
  return reasonToSkip(role ? text.replace(NUMBERED_NAME, (name) => (names.has(name) ? 'Name' : name)) : text, role);
}

/** Splits an answer in Markdown or plain text into claims, each with the citations that belong to it. */
export function importMarkdown(text: string, options: ImportOptions = {}): ProseSubmission {
  return importAnnotated({ text }, options);
}
