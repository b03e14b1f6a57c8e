import type { Token } from 'markdown-it';
import type { Span } from '../../contract/capture.js';
import { checkLimit } from '../limits.js';
import { lineAt } from '../positions.js';
import { blockTokens } from './parser.js';
import { CELL, PlainText } from './plain-text.js';

/** A paragraph, heading or table row, or some lines of one. Its span is in `plain.text`. */
export interface Block extends Span {
  kind: 'paragraph' | 'heading' | 'header' | 'row';
  plain: PlainText;
  /** Shared by the blocks of one outermost list, table or block quote. */
  container?: Token;
  inQuote?: boolean;
  /** How many lists and block quotes it stands in. */
  depth: number;
  /** For the first block of a list item: its number, or null for a bullet. */
  item?: number | null;
  /** For a row: the headers of its columns. */
  headers?: string[];
}

export const textOf = (block: Block): string => block.plain.text.slice(block.start, block.end);

export function part(block: Block, start: number, end: number): Block {
  return { ...block, start, end, item: start === block.start ? block.item : undefined };
}

/** A stretch of the answer that is not prose. */
export interface Verbatim extends Span {
  kind: 'code' | 'front matter' | 'reasoning' | 'unclosed code';
}

const FRONT_MATTER = /^---[ \t]*\r?\n(?:[\w-]+:.*\r?\n(?:[ \t-]+\S.*\r?\n)*){1,100}---[ \t]*(?=[\r\n]|$)/;
/** Reasoning models put their thoughts before the answer. Unclosed, the tag hides nothing. */
const REASONING = /^\s*<(think(?:ing)?)>[\s\S]*?<\/\1>/;
const WRAPPING_FENCE = /^\s*(`{3,})(?:markdown|md)[ \t]*(?=[\r\n])/i;
/** Indented text is code to Markdown, but people and models indent prose too. */
const PROSE_START = /^\s*(?:[-*] |\d+\. )?(?:\[\^?\d+\]:? |["“*]*\p{Lu}[\p{L}'’,*]* (?:[^\s={};]+ ){2})/u;
const CODE_SIGNS = /[{};]\s*$|\s=\s|=>|^\s*[A-Z]{3,} /m;

const blank = (text: string) => text.replace(/[^\r\n]/g, ' ');

/** Blanks out what wraps the prose, keeping every offset. */
function unwrap(answer: string, verbatim: Verbatim[]): string {
  const text = answer.replace(/^\uFEFF/, ' ');
  const matter = FRONT_MATTER.exec(answer.replace(/^\uFEFF/, ''));
  if (matter) {
    const end = matter[0].length + (text === answer ? 0 : 1);
    verbatim.push({ kind: 'front matter', start: 0, end });
    return blank(text.slice(0, end)) + text.slice(end);
  }
  const thoughts = REASONING.exec(text)?.[0];
  if (thoughts) {
    verbatim.push({ kind: 'reasoning', start: 0, end: thoughts.length });
    return blank(thoughts) + text.slice(thoughts.length);
  }
  const [opening, fence = ''] = WRAPPING_FENCE.exec(text) ?? [];
  const body = text.trimEnd();
  return opening && body.endsWith(fence) ? blank(opening) + body.slice(opening.length, -fence.length) : text;
}

function isClosed({ map, content }: Token): boolean {
  const [first, last] = map as [number, number];
  return content.trim() === '' || last - first === content.replace(/\n$/, '').split('\n').length + 2;
}

export function readBlocks(answer: string, starts: number[]): { blocks: Block[]; verbatim: Verbatim[] } {
  const blocks: Block[] = [];
  const verbatim: Verbatim[] = [];
  const text = unwrap(answer, verbatim);
  const spanOf = ({ map }: Token): Span => ({
    start: starts[map?.[0] ?? 0] ?? 0,
    end: starts[map?.[1] ?? 0] ?? text.length,
  });
  const plainOf = (token: Token) => {
    const { start, end } = spanOf(token);
    return new PlainText(text.slice(start, end), start);
  };

  let container: Token | undefined;
  let quoteDepth = 0;
  let item: Block['item'];
  let row: PlainText | undefined;
  let headers: string[] | undefined;
  /** For each open list, the first number written and the count of items so far. */
  const lists: { first: string; count: number }[] = [];
  const add = (kind: Block['kind'], plain: PlainText) => {
    const inQuote = quoteDepth > 0;
    blocks.push({
      kind,
      plain,
      start: 0,
      end: plain.text.length,
      container,
      inQuote,
      depth: quoteDepth + lists.length,
      item,
      headers,
    });
    item = undefined;
  };

  // What was blanked out on the answer's first line would indent it as code.
  const first = verbatim[0]?.end ?? 0;
  const tokens = blockTokens(text.slice(0, starts[lineAt(starts, first) - 1]) + text.slice(first));
  for (const [index, token] of tokens.entries()) {
    const { type, content } = token;
    const previous = tokens[index - 1]?.type;
    checkLimit('nesting', token.level);
    if (token.level === 0) container = /^(?:\w+_list|table|blockquote)_open$/.test(type) ? token : undefined;
    if (token.tag === 'blockquote') quoteDepth += token.nesting;
    else if (type.endsWith('_list_open')) lists.push({ first: tokens[index + 1]?.info ?? '', count: 0 });
    else if (type.endsWith('_list_close')) lists.pop();
    else if (type === 'list_item_open') {
      const list = lists.at(-1) as (typeof lists)[number];
      // A list written 1. 1. 1. is shown, and so cited, as 1. 2. 3.
      item = token.info ? Number(token.info) + (token.info === list.first ? list.count : 0) : null;
      list.count++;
    } else if (type === 'tr_open') row = plainOf(token);
    else if (type === 'tr_close' && row) {
      add(headers ? 'row' : 'header', row);
      headers ??= row.text.split(CELL);
      row = undefined;
    } else if (type === 'table_close') headers = undefined;
    else if (type === 'inline' && row) {
      if (tokens[index - 2]?.type !== 'tr_open') row.separateCell();
      row.read(content);
    } else if (type === 'inline') {
      // A paragraph with a rule typed straight under it is a heading to Markdown, and prose to its writer.
      const isHeading =
        previous === 'heading_open' && (tokens[index - 1]?.markup[0] === '#' || !/\n|\.$/.test(content));
      add(isHeading ? 'heading' : 'paragraph', plainOf(token).read(content));
    } else if (type === 'code_block' && PROSE_START.test(content) && !CODE_SIGNS.test(content)) {
      add('paragraph', plainOf(token).read(content.trim()));
    } else if (type === 'code_block' || type === 'fence') {
      verbatim.push({ kind: type === 'fence' && !isClosed(token) ? 'unclosed code' : 'code', ...spanOf(token) });
    }
  }
  return { blocks, verbatim };
}
