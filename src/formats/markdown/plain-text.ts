import type { Token } from 'markdown-it';
import type { Span } from '../../contract/capture.js';
import { firstIndex } from '../../text/first-index.js';
import { inlineTokens, trimUrl, unescapeMarkdown } from './parser.js';

export interface Link extends Span {
  url: string;
  /** The URL is its own label. */
  bare: boolean;
}

/** Text that is not in the run of the prose. Its span is in the answer. */
export interface Aside extends Span {
  kind: 'image' | 'comment';
  text: string;
}

/** Separates the cells of a table row. */
export const CELL = '\t';

/** The most markup looked past for the next words, so that words which the parser rewrote cost little. */
const LONGEST_GAP = 2000;
const LINK_TAIL = /\](?:\(\s*(?:<[^>]*>|(?:\\.|[^()\s\\]|\([^()\s]*\))*)(?:\s+(?:"[^"]*"|'[^']*'))?\s*\))?/g;
const UNMARKED_ADDRESS = /(?<![\w./@-])(?:www\.[\w-]+\.[a-z]|doi: ?10\.\d{4,9}\/)[^\s<>"[\]]+/gi;
const BREAKING_TAG =
  /^(?:br|hr|p|div|li|[uod]l|d[td]|h[1-6]|tr|table|caption|blockquote|details|summary|section|figure|figcaption)$/;
const SILENT_TAG = /^(?:b|i|u|em|strong|span|small|mark|sub|cite|abbr|font|center|thead|tbody|html|body|article)$/;
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

export const fromSuperscript = (text: string): string =>
  text.replace(/[⁰¹²³⁴-⁹]/g, (c) => `${SUPERSCRIPTS.indexOf(c)}`);

const toSuperscript = (text: string) =>
  text.replace(/\d/g, (digit) => SUPERSCRIPTS[+digit] as string).replace(/^-/, '⁻');

function attribute(tag: string, name: string): string {
  const match = new RegExp(`\\s${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|([^\\s>]+))`, 'i').exec(tag);
  return unescapeMarkdown(match?.[1] ?? match?.[2] ?? match?.[3] ?? '');
}

/** The words of one block without their markup, with its links and a map back to the answer. */
export class PlainText {
  text = '';
  readonly links: Link[] = [];
  /** Code, and brackets that were escaped: neither can be a citation. */
  readonly literal: Span[] = [];
  readonly asides: Aside[] = [];
  /** Where each piece of `text` starts, and where that is in the block. */
  readonly #pieces: { start: number; origin: number }[] = [];
  #cursor = 0;
  #link: Link | undefined;
  #codeStart: number | undefined;
  #raised = false;
  /** Inside a link to a place in the answer itself, as a footnote's is. */
  #inward = false;

  /** `source` is the block as written, and `base` its offset in the answer. */
  constructor(
    private readonly source: string,
    private readonly base: number,
  ) {}

  /** The offset in the answer of an offset in `text`. */
  origin(offset: number): number {
    const piece = this.#pieces[firstIndex(this.#pieces, ({ start }) => start > offset) - 1];
    return this.base + (piece ? Math.min(piece.origin + offset - piece.start, this.source.length) : 0);
  }

  /** The span in the answer of a span of `text`. */
  locate({ start, end }: Span): Span {
    const from = this.origin(start);
    return { start: from, end: Math.max(from, Math.min(this.origin(end - 1) + 1, this.base + this.source.length)) };
  }

  isLiteral(offset: number): boolean {
    return (this.literal[firstIndex(this.literal, ({ end }) => end > offset)]?.start ?? Infinity) <= offset;
  }

  linksIn({ start, end }: Span): Link[] {
    const from = (offset: number) => firstIndex(this.links, (link) => link.start >= offset);
    return this.links.slice(from(start), from(end));
  }

  separateCell(): void {
    this.#pieces.push({ start: this.text.length, origin: this.#cursor });
    this.text += CELL;
  }

  read(content: string): this {
    const tokens = inlineTokens(content);
    for (const [index, token] of tokens.entries()) {
      // The asterisks of 2*3*4 are not emphasis: without them it would be another number.
      const inNumber = token.tag === 'em' && /\d$/.test(tokens[index - 1]?.content.slice(-1) ?? '');
      if (inNumber && /^\d/.test(tokens[index + 1]?.content ?? '')) this.#add(token.markup);
      else this.#token(token);
    }
    this.#closeLink();
    return this;
  }

  /** Moves past something written in the block, and says where it stood. The parser keeps no inline offsets. */
  #pass(written: string): number {
    const gap = this.source.slice(this.#cursor, this.#cursor + written.length + LONGEST_GAP).indexOf(written);
    if (gap < 0) return this.#cursor;
    this.#cursor += gap + written.length;
    return this.#cursor - written.length;
  }

  #passLinkTail(): void {
    LINK_TAIL.lastIndex = this.#cursor;
    if (LINK_TAIL.test(this.source)) this.#cursor = LINK_TAIL.lastIndex;
  }

  #add(text: string, written = text): Span {
    const start = this.text.length;
    this.#pieces.push({ start, origin: this.#pass(written) });
    this.text += text.replaceAll(CELL, ' ');
    return { start, end: this.text.length };
  }

  #aside(kind: Aside['kind'], text: string, written: string): void {
    const start = this.base + this.#pass(written);
    if (text.trim()) this.asides.push({ kind, text: text.trim(), start, end: this.base + this.#cursor });
  }

  #openLink(url: string, bare: boolean): void {
    this.#closeLink();
    this.#inward = url.startsWith('#');
    if (url && !/^(?:#|mailto:|tel:)/i.test(url)) this.#link = { url, bare, start: this.text.length, end: 0 };
  }

  #closeLink(): void {
    this.#inward = false;
    if (!this.#link) return;
    if (this.#link.start === this.text.length) this.#add(' ', '');
    this.links.push({ ...this.#link, end: this.text.length });
    this.#link = undefined;
  }

  #words(content: string): void {
    let words = content;
    if (this.#inward && /^\d{1,6}$/.test(content)) words = `[${content}]`;
    else if (this.#raised && !this.#link && /^[\d,\s-]+$/.test(content)) words = toSuperscript(content);
    const { start } = this.#add(words, content);
    if (this.#link || this.#codeStart !== undefined) return;
    for (const match of content.matchAll(UNMARKED_ADDRESS)) {
      const address = trimUrl(match[0]);
      const url = `https://${address.replace(/^doi: ?/i, 'doi.org/')}`;
      this.links.push({ url, bare: true, start: start + match.index, end: start + match.index + address.length });
    }
  }

  #token(token: Token): void {
    const { type, content, markup } = token;
    if (type === 'text') {
      if (content) this.#words(content);
    } else if (type === 'text_special') {
      const span = this.#add(content, markup);
      // Pandoc and Google Docs escape the brackets of markers too.
      if (content === '[' && (markup !== '\\[' || !/\d/.test(this.source[this.#cursor] ?? ''))) this.literal.push(span);
    } else if (type === 'softbreak' || type === 'hardbreak') this.#add('\n', '');
    else if (type === 'code_inline') {
      // Its content may have been rewrapped, so it is passed by its backticks.
      this.#pass(markup);
      this.literal.push(this.#add(content, ''));
      this.#pass(markup);
    } else if (type === 'bare_url') {
      const span = this.#add(content);
      if (!this.#link && this.#codeStart === undefined) this.links.push({ ...span, url: content, bare: true });
    } else if (type === 'link_open') this.#openLink(String(token.attrGet('href')), markup === 'autolink');
    else if (type === 'link_close') {
      this.#closeLink();
      if (markup !== 'autolink') this.#passLinkTail();
    } else if (type === 'image') {
      this.#aside('image', content, content);
      this.#passLinkTail();
    } else if (type === 'html_inline') this.#html(content);
  }

  #html(tag: string): void {
    const name = /^<\/?(\w+)/.exec(tag)?.[1]?.toLowerCase() ?? '';
    const closing = tag[1] === '/';
    if (tag.startsWith('<!--')) this.#aside('comment', tag.slice(4, -3), tag);
    else if (name === 'img') this.#aside('image', attribute(tag, 'alt'), tag);
    else if (BREAKING_TAG.test(name)) this.#add('\n\n', tag);
    else if (name === 'td' || name === 'th') this.#add(closing ? ' ' : '| ', tag);
    else if (name === 'q') this.#add(closing ? '”' : '“', tag);
    else if (name === 'a' || name === 'sup' || name === 'code' || name === 'pre' || SILENT_TAG.test(name)) {
      this.#pass(tag);
      if (name === 'a') this.#openLink(closing ? '' : attribute(tag, 'href'), false);
      else if (name === 'sup') this.#raised = !closing;
      else if (name === 'code' || name === 'pre') this.#code(closing);
    } else this.#add(tag);
  }

  #code(closing: boolean): void {
    if (closing && this.#codeStart !== undefined) this.literal.push({ start: this.#codeStart, end: this.text.length });
    this.#codeStart = closing ? undefined : (this.#codeStart ?? this.text.length);
  }
}
