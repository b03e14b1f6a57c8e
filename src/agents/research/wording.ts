import type { Capture, Span } from '../../contract/capture.js';
import { plainText } from '../../text/markup.js';
import { pointsBack } from '../../text/points-back.js';
import { BROKEN_WORD, splitCamelCase } from '../docs/terms.js';
import type { Piece, Statement } from './statements.js';

/** A statement as a claim that can be read on its own, with the stretches of its capture that it rests on. */
export interface Wording {
  claim: string;
  spans: Span[];
}

const MOST_ANTECEDENTS = 2;
const LONGEST_CLAIM = 700;
const FINISHED = /[.!?…。！？؟।:：]["'”’»)\]」』]{0,3}$/;
/** Marks of footnotes, which would be taken for the answer's own. */
const FOOTNOTE = /\s?\[\^\w{1,20}\]|(?<=[.,;:!?"”)\]])\[\d{1,3}\]|\s\[\d{1,3}\](?=[.,;]|$)/g;

/** Mends a word that a line break cut, as the document spells it elsewhere. Failing that, only typesetters break words. */
function mend({ text, media_type }: Capture, head: string, tail: string): string {
  const [joined, hyphenated] = [head + tail, `${head}-${tail}`];
  if (text.includes(hyphenated)) return hyphenated;
  return media_type === 'application/pdf' || text.includes(joined) ? joined : hyphenated;
}

function words(capture: Capture, { start, end }: Span): string {
  const mended = capture.text.slice(start, end).replace(BROKEN_WORD, (_, head, tail) => mend(capture, head, tail));
  return plainText(mended).replace(FOOTNOTE, '');
}

function wordsOfPiece(capture: Capture, piece: Piece): string {
  if (piece.kind === 'code') return capture.text.slice(piece.start, piece.end).replace(/\s+/g, ' ').trim();
  if (piece.reading === undefined) return words(capture, piece);
  // A reading opens with its table's caption as a sentence. With a colon after that, the claim is one sentence.
  return plainText(piece.reading).replace(/^([^:;]{1,300})\. (?=[^:;.]{1,80}: )/, '$1: ');
}

/** A statement's own words on one line, without markup. */
export function wordsOf({ capture, pieces }: Statement): string {
  return pieces.reduce((line, piece, at) => {
    const listed = pieces[at - 1]?.kind === 'item' && !FINISHED.test(line) && !/[,;]$|\b(?:and|or)$/.test(line);
    return `${line}${listed ? ';' : ''} ${wordsOfPiece(capture, piece)}`.trimStart();
  }, '');
}

export function isSentence(statement: Statement): boolean {
  return statement.pieces[0]?.kind === 'prose' && FINISHED.test(wordsOf(statement));
}

/** Titles and headings as a model reads them before a passage. */
export function placeOf(headings: string[]): string {
  return [...new Set(headings.filter(Boolean))].map((heading) => `${splitCamelCase(plainText(heading))}:`).join(' ');
}

/** The sentence that introduces a statement or asks for it, unless the statement begins with that sentence. */
export function leadOf({ capture, lead, start }: Statement): string {
  return lead && lead.end <= start ? words(capture, lead) : '';
}

function leansBack(statement: Statement): boolean {
  const opening = wordsOf(statement);
  // "These goods are banned:" points forward, to its own list.
  return pointsBack(opening) && !(statement.pieces.length > 1 && /^Th(?:is|ese) /.test(opening));
}

/** A statement with the sentences before it that its pronouns need, in text order. */
export function withAntecedents(statement: Statement): Statement[] {
  const run = [statement];
  for (let first = statement; first.previous && run.length <= MOST_ANTECEDENTS; first = first.previous) {
    if (!leansBack(first) || statement.end - first.previous.start > LONGEST_CLAIM) break;
    run.unshift(first.previous);
  }
  return run;
}

/** Whether a claim leaves its subject to the heading, as "Default: 10000" does. */
function needsHeading(first: Statement, claim: string, heading: string): boolean {
  const { pieces, previous } = first;
  const kind = pieces[0]?.kind;
  if (!heading || kind === 'row' || claim.toLowerCase().includes(heading.toLowerCase())) return false;
  const isFragment =
    kind === 'code' || (pieces.length === 1 ? !FINISHED.test(claim) && claim.length < 80 : kind === 'item');
  return isFragment || (!previous && (leansBack(first) || /^(?:Yes|No)[,.]|^Default/.test(claim)));
}

/** Words a run of neighbouring statements as one claim. */
export function wordingOf(run: Statement[]): Wording {
  const first = run[0] as Statement;
  const span = { start: first.start, end: (run.at(-1) as Statement).end };
  const claim = run.map(wordsOf).join(' ');
  const lead = leadOf(first);
  // An item of a long list, or a bare "Yes.", means little without the line that leads to it.
  const needsLead =
    lead &&
    (['item', 'code'].includes(first.pieces[0]?.kind ?? '') || (!first.previous && /^(?:Yes|No)\b/.test(claim)));
  if (needsLead) return { claim: `${lead} ${claim}`, spans: [first.lead as Span, span] };
  const heading = plainText(first.headings.at(-1) ?? '');
  return {
    claim: needsHeading(first, claim, heading) ? `${heading}${FINISHED.test(heading) ? '' : ':'} ${claim}` : claim,
    spans: [span],
  };
}
