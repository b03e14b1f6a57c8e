import type { Span } from '../../contract/capture.js';
import type { Citation } from '../../contract/claim.js';
import { hasFigure, isClause, isTitleCase, wordCount } from './assertions.js';
import type { Block } from './blocks.js';
import { fromSuperscript } from './plain-text.js';
import { findQuoted } from './quotations.js';

/** One source of a source list, one footnote or one link definition. Its span is in the answer. */
export interface Entry extends Span {
  labels: string[];
  citations: Citation[];
  text: string;
  /** Entries with no prose between them share this number. */
  list: number;
}

export const SOURCE_WORD =
  '(?:sources?|references?|refs?|citations?|footnotes?|endnotes?|bibliography|works cited|links?|urls?|quellen?|literatur|' +
  'fuentes?|referencias|références|fonti|fontes?|referências|bronnen|источники?|参考文献|参考资料|参考|出典|来源|출처)';
const HEADING = new RegExp(
  `^[^\\p{L}]{0,6}(?:(?:key|main|cited|primary|data|web|list of|notes and|selected) )?(?:${SOURCE_WORD}|notes|further reading)` +
    `(?: (?:used|cited|consulted|list|(?:and|&) \\p{L}+(?: reading)?))?[ \\u00A0]*(?:[:：]\\s*|$)`,
  'iu',
);
const LABEL =
  /^\s*(?:[-•*] )?(?:\[([^[\]\n]{1,100})\]:|\[(\^[^\s\]]{1,40}|(?:[a-z]{1,9}[ :]?)?\d{1,6})\][.)]?|[(【［](\d{1,6})[)】］]:?|(?:source|ref|reference) (\d{1,6})[:.]|(\d{1,6})(?:[.):](?!\d)|\t| [-–—] | (?=http))|([⁰¹²³⁴-⁹]{1,4}))\s*/i;
const NEXT_ON_LINE = /(?<=[\s;,])\[\d{1,6}\]:? (?=\S)/g;
const FILE_NAME = /(?:^|\s)<?((?:\.{0,2}\/)?[\w./-]{1,300}\.(?:pdf|docx|md|txt|html?|json|csv))\b/i;
const DOMAIN = /(?:^|[\s(])((?:[a-z\d-]{1,63}\.){1,4}[a-z]{2,12}\/[^\s)]*[^\s).,])/;

/** One spelling for `1`, `^1`, `Source 1` and `doc1`. */
export function labelKey(label: string): string {
  const key = fromSuperscript(label).trim().toLowerCase().replace(/\s+/g, ' ');
  return key.replace(/^\^?(?:(?:source|src|ref|reference|doc|document|web|cite|citation|s)[ :_]{0,2})?0*(?=\d+$)/, '');
}

const textOf = (block: Block) => block.plain.text.slice(block.start, block.end);
const part = (block: Block, start: number, end: number): Block => ({
  ...block,
  start,
  end,
  item: start === block.start ? block.item : undefined,
});

/** The text of a block with its links blanked out. */
function outsideLinks(block: Block): string {
  let text = '';
  for (const link of block.plain.linksIn(block)) {
    text += block.plain.text.slice(block.start + text.length, link.start) + ' '.repeat(link.end - link.start);
  }
  return text + block.plain.text.slice(block.start + text.length, block.end);
}

/** Cuts a paragraph where a source heading or an entry may begin. */
function candidates(block: Block, listed: boolean): Block[] {
  if (block.kind !== 'paragraph') return [block];
  const cuts = [0];
  let inEntries = listed;
  let previousHasLink = false;
  for (const { 0: line, index } of block.plain.text.matchAll(/.+/g)) {
    const heading = HEADING.exec(line)?.[0] ?? '';
    const hasLink = block.plain.linksIn({ start: index, end: index + line.length }).length > 0;
    const label = LABEL.exec(line.slice(heading.length));
    const opensList = heading !== '' && (label !== null || heading.length === line.length);
    if (opensList) cuts.push(index, index + heading.length);
    else if (label ? inEntries || hasLink || label[1] : inEntries && previousHasLink && !/^["“>]/.test(line))
      cuts.push(index);
    inEntries ||= opensList || (label !== null && cuts.at(-1) === index);
    if (inEntries && label) {
      for (const next of line.matchAll(NEXT_ON_LINE))
        if (next.index > heading.length + 2) cuts.push(index + next.index);
    }
    previousHasLink = hasLink;
  }
  if (cuts.length === 1) return [block];
  return cuts.map((cut, at) => part(block, cut, cuts[at + 1] ?? block.end)).filter((piece) => textOf(piece).trim());
}

/** An excerpt given with a source. Words in quote marks before the link are, as a rule, its title. */
function excerptOf(block: Block, isDefinition: boolean): string | undefined {
  const text = textOf(block);
  const links = block.plain.linksIn(block);
  const linkEnd = (links[0]?.end ?? block.start) - block.start;
  return findQuoted(outsideLinks(block)).find(({ start, end, words }) => {
    if (links.length > 1 || isTitleCase(words)) return false;
    const before = text.slice(0, start);
    if (/\b(?:quote|excerpt)\s?:\s*$/i.test(before)) return true;
    const isSentence = /[.!。]$/.test(words) && wordCount(words) >= 3;
    if (start < linkEnd) return isSentence && before.trim() === '' && /^\s*[-–—(]/.test(text.slice(end));
    if (links.length === 0 || (isDefinition && start - linkEnd < 3)) return false;
    return isSentence || (wordCount(words) >= 3 && /:\s*$/.test(before));
  })?.words;
}

function citationsOf(body: Block, isDefinition: boolean): Citation[] {
  const text = textOf(body).trim();
  const quote = excerptOf(body, isDefinition);
  const urls = new Set(body.plain.linksIn(body).map(({ url }) => url));
  if (urls.size > 0) return Array.from(urls, (url) => (quote ? { url, quote } : { url }));
  const domain = DOMAIN.exec(text)?.[1];
  const url = domain ? `https://${domain}` : (FILE_NAME.exec(text)?.[1] ?? text);
  return url && !url.startsWith('#') ? [{ url }] : [];
}

/** Whether an entry goes beyond naming its source, and states a fact of its own. */
function statesFact(body: Block, isFootnote: boolean): boolean {
  const [link] = body.plain.linksIn(body);
  let text = outsideLinks(body);
  if (/\((?:19|20)\d\d[^)]{0,20}\)[.,:]/.test(text)) return false;
  if (link && !isFootnote) text = text.slice(link.end - body.start);
  for (const { words } of findQuoted(text)) text = text.replace(/\s+/g, ' ').replace(words, '');
  text = text.replace(/\b(?:accessed|retrieved|published|updated|archived|edited)\b|\b(?:pp?|vol|no)\. ?[\d–-]+/gi, '');
  return /\.(?:\s|$)/.test(text) && isClause(text) && !isTitleCase(text) && (hasFigure(text) || (isFootnote && !link));
}

function authorYear(text: string): string[] {
  const match = /^(\p{Lu}[\p{L}'’-]+)[^\n]{0,200}?\b((?:19|20)\d\d[a-z]?)\b/u.exec(text);
  return match ? [labelKey(`${match[1]} ${match[2]}`)] : [];
}

/** Parts the source lists from the prose. `headings` are the spans of the answer that only announce a list. */
export function separateSources(blocks: Block[]): { prose: Block[]; entries: Entry[]; headings: Span[] } {
  const prose: Block[] = [];
  const entries: Entry[] = [];
  const headings: Span[] = [];
  let listed = false;
  let list = 0;
  let position = 0;

  const readEntry = (block: Block): boolean => {
    const text = textOf(block);
    const match = block.plain.isLiteral(block.start) ? null : LABEL.exec(text);
    const body = part(block, block.start + (match?.[0].length ?? 0), block.end);
    const written = match?.slice(1).find(Boolean) ?? block.item?.toString();
    const hasLink = body.plain.linksIn(body).length > 0;
    const isFootnote = written?.startsWith('^') === true;
    const isDefined = match?.[1] !== undefined;
    const rest = outsideLinks(body);
    const isProse = isClause(rest) || /\[\^?\d+\]/.test(rest);
    if (block.kind === 'heading' || /^(?:unverified|rejected|flagged)\b/.test(written ?? '')) return false;
    if (isDefined) {
      if (!isFootnote && !hasLink && !listed && !/^\S+(?:\s+["'(].*)?\s*$/.test(textOf(body))) return false;
    } else if (listed) {
      const isItem = written !== undefined || block.item === null || block.kind === 'row';
      if (!hasLink && (!isItem || (isProse && !match?.[2] && !authorYear(text)[0]))) return false;
      if (!isItem && isProse && !authorYear(text)[0]) return false;
    } else if (written === undefined || !hasLink) return false;
    else if (
      match?.[2]
        ? isProse && /[.!]\s+$/.test(rest)
        : isProse ||
          hasFigure(text.replace(/\S+:\/\/\S+/g, '').slice(match?.[0].length)) ||
          wordCount(rest) > 8 ||
          isClause(text)
    )
      return false;

    const citations = citationsOf(body, isDefined && !isFootnote);
    const labels = [labelKey(written ?? `${++position}`), ...authorYear(textOf(body))];
    const isNote = statesFact(body, isFootnote);
    entries.push({
      ...block.plain.locate(block),
      labels,
      citations: isNote && !hasLink ? [] : citations,
      text: text.trim(),
      list,
    });
    if (isNote) prose.push(body);
    return true;
  };

  for (const whole of blocks) {
    for (const block of candidates(whole, listed)) {
      const text = textOf(block).trim();
      const last = entries.at(-1);
      if (HEADING.exec(text)?.[0] === text || (listed && block.kind === 'header')) {
        headings.push(block.plain.locate(block));
        listed = true;
        position = 0;
      } else if (listed && block.inQuote && last?.list === list && last.citations.length === 1) {
        const quote = findQuoted(text).find(({ start }) => start === 0)?.words ?? text;
        last.citations = last.citations.map((citation) => ({ ...citation, quote }));
      } else if (!readEntry(block)) {
        prose.push(block);
        if (last?.list === list) list++;
        // A list may be divided under subheadings, which name a group and say nothing.
        listed &&=
          block.kind === 'heading' ? /^(?:\p{L}+ ){1,2}(?:sources|references)$/iu.test(text) : text.endsWith(':');
      }
    }
  }
  return { prose, entries, headings };
}
