import type { Span } from '../../contract/capture.js';
import type { Citation } from '../../contract/claim.js';
import { hasFigure, isClause, isTitleCase, wordCount } from './assertions.js';
import { type Block, part, textOf } from './blocks.js';
import { LABEL, labelKey } from './labels.js';
import { findQuoted } from './quotations.js';

/** One source of a source list, one footnote or one link definition. Its span is in the answer. */
export interface Entry extends Span {
  labels: string[];
  citations: Citation[];
  text: string;
  /** Its words, if they go beyond naming a source and state a fact of their own. */
  note?: Block;
}

/** A line or item that may be an entry. */
interface Candidate {
  /** What follows the label. */
  body: Block;
  /** The body with its links blanked out. */
  words: string;
  hasLink: boolean;
  label?: string;
  form: 'footnote' | 'definition' | 'bracket' | 'item' | 'line';
}

/** Where a candidate stands: under a heading such as "Sources", or in an answer that has markers to resolve. */
export interface Setting {
  underHeading: boolean;
  /** The heading is "Notes", which stands over remarks as often as over sources. */
  underNotes: boolean;
  hasMarkers: boolean;
}

const FILE_NAME = /(?:^|\s)<?((?:\.{0,2}\/)?[\w./-]{1,300}\.(?:pdf|docx|md|txt|html?|json|csv))\b/i;
const DOMAIN = /(?:^|[\s(])((?:[a-z\d-]{1,63}\.){1,4}[a-z]{2,12}\/[^\s)]*[^\s).,])/;
const DATED = /\((?:19|20)\d\d[^)]{0,20}\)[.,:]/;
const BIBLIOGRAPHIC = /\b(?:accessed|retrieved|published|updated|archived|edited)\b|\b(?:pp?|vol|no)\. ?[\d–-]+/gi;

function outsideLinks(block: Block): string {
  let text = '';
  for (const link of block.plain.linksIn(block)) {
    text += block.plain.text.slice(block.start + text.length, link.start) + ' '.repeat(link.end - link.start);
  }
  return text + block.plain.text.slice(block.start + text.length, block.end);
}

function candidateOf(block: Block): Candidate {
  const match = block.plain.isLiteral(block.start) ? null : LABEL.exec(textOf(block));
  const body = part(block, block.start + (match?.[0].length ?? 0), block.end);
  const label = match?.slice(1).find(Boolean) ?? block.item?.toString();
  let form: Candidate['form'] = label !== undefined || block.item === null || block.kind === 'row' ? 'item' : 'line';
  if (label?.startsWith('^')) form = 'footnote';
  else if (match?.[1]) form = 'definition';
  else if (match?.[2]) form = 'bracket';
  return { body, words: outsideLinks(body), hasLink: body.plain.linksIn(body).length > 0, label, form };
}

/** A title may read like a sentence, so only a line that also ends or cites like one is taken for prose. */
function isEntry({ words, hasLink, label, form }: Candidate, setting: Setting): boolean {
  const { underHeading, underNotes, hasMarkers } = setting;
  const text = words.trimEnd();
  const isSentence = isClause(words) && !DATED.test(words);
  const citesLikeProse = hasLink && /\(\s+\)\.$/.test(text.slice(-2000));
  if (form === 'footnote') return true;
  if (form === 'definition') return hasLink || underHeading || /^\S+(?:\s+["'(].*)?$/.test(text);
  if (underHeading) {
    if (form === 'bracket') return true;
    const namesSource = hasLink || [FILE_NAME, DOMAIN, DATED].some((sign) => sign.test(text));
    const isTarget = label !== undefined && hasMarkers;
    const says = isSentence || hasFigure(text);
    if (underNotes && (says ? !(namesSource && isTarget) : !namesSource && !isTarget)) return false;
    if (form === 'line') return (hasLink || DATED.test(words)) && !isSentence;
    return !isSentence || (hasLink ? !citesLikeProse : !text.endsWith('.'));
  }
  if (label === undefined || !hasMarkers) return false;
  if (form === 'bracket') return hasLink ? !citesLikeProse : !isSentence && (FILE_NAME.test(text) || DOMAIN.test(text));
  return hasLink && !isSentence && !citesLikeProse && !/\[\^?\d+\]|[.!]$/.test(text) && !hasFigure(text);
}

/** An excerpt given with a source. Words in quote marks before the link are, as a rule, its title. */
function excerptOf({ body, words: text, form }: Candidate): string | undefined {
  const links = body.plain.linksIn(body);
  if (links.length > 1) return undefined;
  const linkEnd = (links[0]?.end ?? body.start) - body.start;
  return findQuoted(text).find(({ start, end, words }) => {
    if (isTitleCase(words)) return false;
    const before = text.slice(Math.max(0, start - 20), start);
    if (/\b(?:quote|excerpt)\s?:\s*$/i.test(before)) return true;
    const isSentence = /[.!。]$/.test(words) && wordCount(words) >= 3;
    if (start < linkEnd) return isSentence && start === 0 && /^\s*[-–—(]/.test(text.slice(end));
    // Straight after the address of a link definition stands, by Markdown's own rule, the link's title.
    if (form === 'definition' && start - linkEnd < 3) return false;
    if (links.length === 0 && !FILE_NAME.test(text.slice(0, Math.min(start, 400)))) return false;
    return isSentence || /:\s*$/.test(before);
  })?.words;
}

function citationsOf(candidate: Candidate): Citation[] {
  const { body } = candidate;
  const text = textOf(body).trim();
  const quote = excerptOf(candidate);
  const urls = new Set(body.plain.linksIn(body).map(({ url }) => url));
  if (urls.size === 0) {
    const domain = DOMAIN.exec(text)?.[1];
    const url = domain ? `https://${domain}` : (FILE_NAME.exec(text)?.[1] ?? text);
    if (url && !url.startsWith('#')) urls.add(url);
  }
  return Array.from(urls, (url) => (quote ? { url, quote } : { url }));
}

function statesFact({ body, words, form }: Candidate): boolean {
  const [link] = body.plain.linksIn(body);
  if (DATED.test(words)) return false;
  let text = link && form !== 'footnote' ? words.slice(link.end - body.start) : words;
  const quoted = findQuoted(text);
  if (quoted[0]) text = text.slice(0, quoted[0].start) + text.slice(quoted.at(-1)?.end);
  text = text.replace(BIBLIOGRAPHIC, '');
  const isSentence = /\.(?:\s|$)/.test(text) && isClause(text) && !isTitleCase(text);
  return isSentence && (hasFigure(text) || (form === 'footnote' && !link));
}

/** The label by which `(Smith et al., 2026)` finds its entry. */
function authorYear(text: string): string[] {
  const match = /^(\p{Lu}[\p{L}'’-]{1,40})[^\n]{0,200}?\b((?:19|20)\d\d[a-z]?)\b/u.exec(text);
  return match ? [labelKey(`${match[1]} ${match[2]}`)] : [];
}

/** Reads a block as an entry, if it is one. One with no label of its own is known by its `position` in the list. */
export function readEntry(block: Block, setting: Setting, position: number): Entry | undefined {
  if (block.kind === 'heading') return undefined;
  const candidate = candidateOf(block);
  if (!isEntry(candidate, setting)) return undefined;
  const { body, label = `${position}`, hasLink } = candidate;
  const note = statesFact(candidate) ? body : undefined;
  const { start, end } = block.plain.locate(block);
  const labels = [labelKey(label), ...authorYear(textOf(body))];
  return {
    start,
    end,
    labels,
    citations: note && !hasLink && FILE_NAME.exec(textOf(body))?.index !== 0 ? [] : citationsOf(candidate),
    text: textOf(block).trim(),
    note,
  };
}
