import type { Span } from '../../contract/capture.js';
import type { Citation } from '../../contract/claim.js';
import type { Observation } from '../../contract/report.js';
import { hostOf } from '../../contract/url.js';
import { hasFigure, isClause } from './assertions.js';
import type { Block } from './blocks.js';
import { SOURCE_WORD } from './labels.js';
import { findMarkers, type MarkerContext, type Reference } from './markers.js';

/** References that stand together, such as `[1][2]` or `(see A, B)`. Its span is in the block's plain text. */
export interface Cluster extends Span {
  /** What stays in the claim: a link's words if the sentence needs them, else nothing. */
  words: string;
  citations: Citation[];
  observations: Observation[];
}

export interface Context extends MarkerContext {
  /** The highest number so far that labelled a link. */
  lastNumber: number;
}

const SEPARATOR = /^[ \u00A0,;|·]{0,4}(?:and |& )?$/;
const LEAD = `(?:${SOURCE_WORD}[ \\u00A0]?[:：]|see(?: also)?:?|via|cf\\.|per|from|read more(?: at)?:?)`;
const OPENING = new RegExp(`[(（[]\\s?(?:${LEAD}\\s?)?$`, 'iu');
const CLOSING = /^(?:,? (?:pp?\. ?[\d–-]+|(?:19|20)\d\d))?\s?[)）\]]/;
const LEAD_IN = new RegExp(
  `(?:[,;—–-] ?|(?<!\\p{L}))(?:${SOURCE_WORD}[ \\u00A0]?[:：]|(?<=^|[,;.\\n] ?)see(?: also)?:?|read more(?: at)?:?)\\s?$`,
  'iu',
);
const GENERIC = new RegExp(
  `^\\W*(?:(?:${SOURCE_WORD}|here|read more|pdf)(?: ?\\d{1,3})?|\\[\\^?\\d{1,6}\\]|\\^\\d{1,6}\\^?|[⁰¹²³⁴-⁹]+)?\\W*$`,
  'iu',
);
const AFTER_SENTENCE = /(?:^|[.!?。！？]["'”’»)]?|\n)\s*$/;
const AT_END = /^\s*(?:$|[.;!?。\t\n([])/;
const NEEDS_OBJECT = /\b(?:to|at|on|in|by|of|from|is|was|are|were|the|an?|and|or|than|with|per|see|visit) $/i;

function referencesOf(block: Block, context: Context): Reference[] {
  const links = block.plain.linksIn(block).map(({ start, end, url, bare }): Reference => {
    const label = block.plain.text.slice(start, end);
    return { start, end, label, bare: bare || label === url, citations: [{ url }], observations: [] };
  });
  const markers = findMarkers(block, context);
  if (links.length === 0) return markers;
  // Where the two overlap, as in [[1]](url), the link says more.
  const all = [...links, ...markers].sort((a, b) => a.start - b.start);
  const isLink = new Set(links);
  const kept: Reference[] = [];
  for (const reference of all) {
    const last = kept.at(-1);
    if (!last || last.end <= reference.start) kept.push(reference);
    else if (isLink.has(reference) && !isLink.has(last)) kept[kept.length - 1] = reference;
  }
  return kept;
}

/** Whether a reference is only a pointer, wherever it stands. A number may instead be the claim's own figure. */
function isPointer({ label, bare, citations }: Reference, before: string, after: string, context: Context): boolean {
  if (label === '') return true;
  if (NEEDS_OBJECT.test(before)) return false;
  if (/^\d{1,3}$/.test(label)) {
    const isNumbering =
      /[\p{L}.,%\]"”)]$|[.%"”] $/u.test(before) || (+label <= context.lastNumber + 1 && AT_END.test(after));
    if (isNumbering) context.lastNumber = Math.max(context.lastNumber, +label);
    return isNumbering;
  }
  if (GENERIC.test(label) && !/\p{L}/u.test(label.replace(/[a-z]/gi, '')))
    return AT_END.test(after) || !/^\p{L}/u.test(label) || /^,/.test(after);
  const url = citations[0]?.url ?? '';
  const isAddress = bare || (label.replace(/^www\./, '') === hostOf(url) && /\w\/./.test(url));
  return isAddress && (AT_END.test(after) || /^(?:,| and)? ?http/.test(after));
}

/** A label such as "41%" or "and costs fell 41%" is part of what the answer says, even in brackets. */
const statesFigure = ({ label, bare }: Reference) =>
  !bare &&
  !/^\d{1,3}$/.test(label) &&
  hasFigure(label) &&
  (/^[$€£+-]?\d[\d.,]*(?:%| \p{Ll}|$)/u.test(label) || isClause(label));
const shown = ({ label, bare, citations }: Reference) => (bare && hostOf(citations[0]?.url ?? '')) || label;

/** Finds the references of a block, and tells those that are words of a sentence from those that only point. */
export function findClusters(block: Block, context: Context): { clusters: Cluster[]; verdicts: Span[] } {
  const { text } = block.plain;
  const references = referencesOf(block, context);
  const clusters: Cluster[] = [];
  const before = (at: number) => text.slice(Math.max(block.start, at - 30), at);
  const after = (at: number) => text.slice(at, Math.min(block.end, at + 30));
  const add = (start: number, end: number, words: string, members: Reference[]) => {
    const last = clusters.at(-1);
    const citations = members.flatMap((member) => member.citations);
    const observations = members.flatMap((member) => member.observations);
    if (last && !last.words && !words && (start <= last.end || SEPARATOR.test(text.slice(last.end, start)))) {
      last.end = end;
      for (const citation of citations) last.citations.push(citation);
      for (const observation of observations) last.observations.push(observation);
    } else clusters.push({ start: Math.max(start, last?.end ?? 0), end, words, citations, observations });
  };

  for (let first = 0, next = 1; first < references.length; first = next++) {
    const gap = () => text.slice(references[next - 1]?.end, references[next]?.start);
    while (next < references.length && SEPARATOR.test(gap())) next++;
    const run = references.slice(first, next);
    const { start } = run[0] as Reference;
    const { end } = run.at(-1) as Reference;
    const [head, tail] = [before(start), after(end)];
    const opening = OPENING.exec(head)?.[0];
    const closing = opening && CLOSING.exec(tail)?.[0];
    const lead = LEAD_IN.exec(head)?.[0];
    const endsLine = /^\.?[ \u00A0]*(?:$|\n)/.test(tail);
    // A link that is a whole block may be a whole claim; after a sentence, or after a dash, it names the source.
    const trails =
      endsLine &&
      (start === block.start
        ? !run.some(({ label, bare }) => !bare && (hasFigure(label) || isClause(label)))
        : AFTER_SENTENCE.test(head) || /(?:["”»]|(?:^|\s)[—–]|%) ?$/.test(head));
    const isAside = !run.some(statesFigure);
    if (isAside && closing) add(start - opening.length, end + closing.length, '', run);
    else if (isAside && lead !== undefined && AT_END.test(tail)) add(start - lead.length, end, '', run);
    else if (isAside && trails && block.kind === 'paragraph')
      add(start - (/[—–] ?$/.exec(head)?.[0].length ?? 0), end, '', run);
    else {
      for (const each of run) {
        const points = isPointer(each, before(each.start), after(each.end), context);
        add(each.start, each.end, points ? '' : shown(each), [each]);
      }
    }
  }
  return { clusters, verdicts: references.filter(({ isVerdict }) => isVerdict) };
}
