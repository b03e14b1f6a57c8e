import type { Capture, Span } from '../../contract/capture.js';
import { splitSentences } from '../../text/sentences.js';
import { type Block, withLineFeeds } from '../docs/blocks.js';
import { cutToSize } from '../docs/passages.js';

/** Something that a source says and that could be a claim: a sentence, a table row, a short list, a command. */
export interface Statement extends Span {
  capture: Capture;
  headings: string[];
  /** The pieces that it is worded from, in order. A sentence has one. */
  pieces: Piece[];
  /** The sentence that introduces its list, or the question that it answers. */
  lead?: Span;
  /** The sentence before it, where the text runs on. */
  previous?: Statement;
}

export type Piece = Span & Pick<Block, 'kind' | 'reading'>;

/** Characters beyond which a sentence, or a list with its introduction, is too long to be one claim. */
const LONGEST = 900;
const LONGEST_LIST = 500;
/** Longer code is an example to study, which no claim can stand for. */
const LONGEST_CODE = 160;
/** A list of items this short names things, which belong together. Longer items each say something. */
const SHORT_ITEM = 120;

const INTRODUCES = /[:：][*_]{0,2}$/;
/** An entry of a table of contents, a row of badges, or a picture. */
const ONLY_LINKS = /^(?:[\s|·*_-]|(?:\[?!)?\[[^[\]]{0,200}\][([][^)\]]{0,500}[)\]](?:\][([][^)\]]{0,500}[)\]])?)+$/;
const ASKS = /[?？؟][*_]{0,2}$/;

/** The statements of a run of blocks, in order. */
export function statementsOf(capture: Capture, blocks: Block[]): Statement[] {
  const text = withLineFeeds(capture.text);
  const statements: Statement[] = [];
  const ends = (pattern: RegExp, { end }: Span) => pattern.test(text.slice(Math.max(0, end - 3), end));
  let lead: Span | undefined;
  let previous: Statement | undefined;

  for (let at = 0; at < blocks.length; at++) {
    const block = blocks[at] as Block;
    const before = blocks[at - 1];
    const { kind, headings } = block;
    const add = (pieces: Piece[]) => {
      const { start } = pieces[0] as Piece;
      const statement = { capture, headings, pieces, lead, previous, start, end: (pieces.at(-1) as Piece).end };
      statements.push(statement);
      return statement;
    };
    if (before?.headings !== headings) lead = previous = undefined;
    if (kind !== 'prose' || before?.kind !== 'prose') previous = undefined;
    if (kind === 'prose' && lead && !ends(ASKS, lead)) lead = undefined;

    const whole = wholeAt(blocks, at);
    const last = statements.at(-1);
    const introduction = last && last.end === lead?.end && last.end === before?.end ? last : undefined;
    // "Bring these:" says nothing by itself. Each item of the long list after it carries it instead.
    if (
      introduction &&
      !whole &&
      (kind === 'item' || kind === 'row') &&
      introduction.end - introduction.start <= SHORT_ITEM
    )
      statements.pop();
    if (whole && introduction) {
      introduction.pieces.push(...whole);
      introduction.end = (whole.at(-1) as Block).end;
    } else if (whole) {
      add(whole);
    } else if (kind === 'row' && block.end - block.start <= LONGEST) {
      add([block]);
    } else if (kind !== 'code') {
      const question = lead;
      for (const sentence of splitSentences(text, block.start, block.end)) {
        if (ends(ASKS, sentence)) {
          if (kind === 'prose') lead = sentence;
          continue;
        }
        for (const span of cutToSize(text, sentence, LONGEST)) previous = add([{ ...span, kind }]);
        if (kind === 'prose' && ends(INTRODUCES, sentence)) lead = sentence;
      }
      if (kind === 'prose' && lead === question) lead = undefined;
    }
    if (whole) {
      at += whole.length - 1;
      lead = previous = undefined;
    }
  }
  return statements.filter(({ pieces }) => !pieces.every(({ start, end }) => ONLY_LINKS.test(text.slice(start, end))));
}

/** The short list or short piece of code that starts at a block. Either is read as one thing. */
function wholeAt(blocks: Block[], at: number): Block[] | undefined {
  const first = blocks[at] as Block;
  if (first.kind === 'code') return first.end - first.start <= LONGEST_CODE ? [first] : undefined;
  const inList = (block?: Block): block is Block => block?.kind === 'item' && block.headings === first.headings;
  if (!inList(first) || inList(blocks[at - 1])) return undefined;
  const items: Block[] = [];
  for (let item = blocks[at]; inList(item); item = blocks[at + items.length]) {
    if (item.end - item.start > SHORT_ITEM || item.end - first.start > LONGEST_LIST) return undefined;
    items.push(item);
  }
  return items;
}
