/** A range of a text in UTF-16 units, the end exclusive. */
export interface Span {
  start: number;
  end: number;
}

const words = (list: string) => new Set(list.split(' '));

/** Abbreviations that always lead into more of their sentence. */
const LEADING = words(
  'Mr Mrs Ms Mx Dr Prof Rev Hon Gen Gov Sen Rep Pres Lt Col Capt Cmdr Sgt Maj Adm St Mt Ft Fr Sra Mme Mlle Messrs ' +
    'vs v cf e.g i.e viz approx ca incl resp z.B bzw vgl ggf d.h u.a',
);
/** Abbreviations that lead into a number. */
const NUMBERING = words(
  'no nos nr fig figs eq eqs ref refs vol vols p pp ch sec art tab op c b d r est al ' +
    'jan feb mar apr jun jul aug sep sept oct nov dec',
);
/** Abbreviations that may end a sentence: they do if a common opening word follows. */
const TRAILING = words('Inc Ltd Co Corp Bros Jr Sr Ph.D etc al Ave Blvd Dept Univ Calif Fla Mass');
const OPENER =
  /^["'“‘(]?(?:The|An?|It|Its|He|She|They|We|I|You|This|That|These|Those|There|In|On|At|But|However|His|Her|Their|As|After|When|If|For)\s/;
const GERMAN_MONTH = /^(?:Januar|Februar|März|Mai|Juni|Juli|Oktober|Dezember|Jahrhundert)/;

/** A terminator with its closing quotes and footnote marks, or a line break. */
const CANDIDATE = /[.!?…؟।]{1,8}["'”’»)\]*_]{0,4}(?:\[\^?\w{1,4}\]){0,20}(?=\s|$)|[。！？]{1,8}[」』”’）]{0,4}|\n/g;
/** Markdown that opens a block of its own: a heading, list item, table row, fence or rule. */
const BLOCK_OPENER = /^[ \t]*(?:#{1,6}\s|[-*+•▪◦]\s|\d{1,2}[.)]\s|\||```|~~~|[-=]{3,}\s*$)/;
const ONE_LINE_BLOCK = /^[ \t]*(?:#{1,6}\s|\||```|~~~|[-=]{3,}\s*$)/;
/** A line under this length was ended by its writer, not by wrapping. */
const SHORT_LINE = 45;
/** No editor wraps this wide. */
const LONG_LINE = 160;
const OPEN_ENDED =
  /(?:[,&-]|\b(?:the|an?|of|in|on|at|to|by|for|from|with|and|or|not|no|never|that|is|are|was|were|than|Mrs?\.|Ms\.|Dr\.))\s*$/;

/** It reads backwards, once. A pattern that ends in `$` would be tried from every position. */
const WORD_BEFORE = /(?<=([\p{L}\p{N}.]*))/uy;

function lineBreakEnds(text: string, at: number): boolean {
  const next = text.slice(at + 1, at + 41).split('\n', 1)[0] as string;
  if (next.trim() === '' || BLOCK_OPENER.test(next)) return true;
  const before = text.slice(Math.max(0, at - 2000), at);
  const line = before.slice(before.lastIndexOf('\n') + 1);
  if (ONE_LINE_BLOCK.test(line)) return true;
  if (line.length >= SHORT_LINE && line.length <= LONG_LINE) return false;
  return /^\s*["“‘(*_]*\p{Lu}/u.test(next) && !OPEN_ENDED.test(line.slice(-12));
}

function terminatorEnds(text: string, start: number, at: number, end: number): boolean {
  if (/[。！？]/.test(text[at] as string)) return true;
  const next = text.slice(end, end + 40).trimStart();
  if (/^["'“‘(]?\p{Ll}(?!\p{Lu})|^[,;]/u.test(next)) return false;
  if (text[at] !== '.' || end > at + 1) return true;
  const before = text.slice(Math.max(start, at - 16), at);
  WORD_BEFORE.lastIndex = before.length;
  const word = WORD_BEFORE.exec(before)?.[1] ?? '';
  if (LEADING.has(word)) return false;
  if (NUMBERING.has(word.toLowerCase()) && /^[\d(]/.test(next)) return false;
  if (/^\d{1,3}$/.test(word)) return !(/^[\s#]*\d+$/.test(before) && at - start < 16) && !GERMAN_MONTH.test(next);
  const initials = /^(?:\p{L}\.)+\p{L}$|^\p{Lu}$/u.test(word) && !/°.$/.test(before);
  return initials || TRAILING.has(word) ? OPENER.test(next) : true;
}

/**
 * The sentences of a text, or of a range of it, without the white space between them. Headings, list items and table
 * rows count as sentences; a line break that only wraps the text does not end one.
 */
export function splitSentences(text: string, from = 0, to = text.length): Span[] {
  const range = text.slice(from, to);
  const sentences: Span[] = [];
  let start = 0;
  const close = (end: number) => {
    const sentence = range.slice(start, end);
    const length = sentence.trim().length;
    const first = from + end - sentence.trimStart().length;
    if (length > 0) sentences.push({ start: first, end: first + length });
    start = end;
  };
  for (const { 0: mark, index } of range.matchAll(CANDIDATE)) {
    const end = index + mark.length;
    if (mark === '\n' ? lineBreakEnds(range, index) : terminatorEnds(range, start, index, end)) close(end);
  }
  close(range.length);
  return sentences;
}

/** How far to each side of a span its neighbours are looked for, so that the cost does not grow with the text. */
const REACH = 3000;

/** Paragraphs this far to each side most often hold the neighbours. No sentence runs across a blank line. */
const NEAR = 200;

type Around = Record<'before' | 'within' | 'after', Span[]>;

function splitAround(text: string, span: Span, from: number, to: number, neighbours: number): Around {
  const all = splitSentences(text, from, to);
  const before = all.filter(({ end }) => end <= span.start);
  return {
    before: before.slice(Math.max(0, before.length - neighbours)),
    within: all.filter(({ start, end }) => end > span.start && start < span.end),
    after: all.filter(({ start }) => start >= span.end).slice(0, neighbours),
  };
}

/** The whole sentences that a span touches, and up to `neighbours` more on each side, in text order. */
export function sentencesAround(text: string, span: Span, neighbours = 1): Around {
  const [first, last] = [Math.max(0, span.start - REACH), Math.min(text.length, span.end + REACH)];
  const from = first + Math.max(0, text.slice(first, Math.max(first, span.start - NEAR)).lastIndexOf('\n\n'));
  const gap = text.slice(span.end + NEAR, last).indexOf('\n\n');
  const to = gap < 0 ? last : span.end + NEAR + gap + 2;
  const near = splitAround(text, span, from, to, neighbours);
  const isEnough =
    (from === first || near.before.length === neighbours) && (to === last || near.after.length === neighbours);
  return isEnough ? near : splitAround(text, span, first, last, neighbours);
}
