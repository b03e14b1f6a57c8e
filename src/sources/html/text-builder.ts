import type { Span } from '../../contract/capture.js';

/** What may stand between two pieces of text, from the weakest to the strongest. */
export const Gap = { none: 0, space: 1, cell: 2, line: 3, block: 4 } as const;
const GAPS = ['', ' ', ' | ', '\n', '\n\n'];

const LOOSE_SPACE = /[\t\n\f\r][\t\n\f\r ]*| [\t\n\f\r ]+/g;
const isSpace = (code: number) => code <= 32;

export function isBlank(text: string): boolean {
  for (let at = 0; at < text.length; at++) if (!isSpace(text.charCodeAt(at))) return false;
  return text !== '';
}

/** Collects text as a browser lays it out: white space folded, and gaps only between pieces that have text. */
export class TextBuilder {
  length = 0;
  readonly #chunks: string[] = [];
  #pieces: string[] = [];
  #gap: number = Gap.none;
  #unstarted: Span[] = [];
  #last = '';
  /** Markers that wait for the first text of their list items. */
  readonly #markers: { text: string; span: Span }[] = [];

  gap(strength: number): void {
    if (strength > this.#gap) this.#gap = strength;
  }

  /** Starts a table cell. After another cell of its row, it stays on that line. */
  cellEdge(followsCell: boolean): void {
    if (followsCell) this.#gap = Gap.cell;
    else this.gap(Gap.block);
  }

  /** A second line break in a row ends the block. */
  lineBreak(): void {
    this.gap(this.#gap === Gap.line ? Gap.block : Gap.line);
  }

  /** The character that new text would touch, if any. */
  get touching(): string {
    return this.#gap === Gap.none ? this.#last.slice(-1) : '';
  }

  /** A span that starts with the next text. Its start stays negative if none comes. */
  open(): Span {
    const span = { start: -1, end: -1 };
    this.#unstarted.push(span);
    return span;
  }

  /** Ends a span, and tells whether it holds any text. */
  close(span: Span): boolean {
    if (this.#unstarted.at(-1) === span) this.#unstarted.pop();
    span.end = this.length;
    return span.start >= 0;
  }

  /** Puts a marker before the next text, outside the spans that start with it. Its start stays negative if none comes. */
  mark(text: string): Span {
    const span = { start: -1, end: -1 };
    this.#markers.push({ text, span });
    return span;
  }

  /** Ends a marker's item, and tells whether the marker was written. */
  unmark(span: Span): boolean {
    if (span.start < 0) this.#markers.pop();
    return span.start >= 0;
  }

  write(text: string): void {
    let [from, to] = [0, text.length];
    while (from < to && isSpace(text.charCodeAt(from))) from++;
    while (to > from && isSpace(text.charCodeAt(to - 1))) to--;
    if (from > 0) this.gap(Gap.space);
    if (from === to) return;
    this.writeAsIs(text.slice(from, to).replace(LOOSE_SPACE, ' '));
    if (to < text.length) this.gap(Gap.space);
  }

  writeAsIs(text: string): void {
    if (this.#gap && this.length > 0) this.#push(GAPS[this.#gap] as string);
    this.#gap = Gap.none;
    if (this.#markers.length > 0) this.#writeMarkers();
    while (this.#unstarted.length > 0) (this.#unstarted.pop() as Span).start = this.length;
    this.#push(text);
    this.#last = text;
  }

  toString(): string {
    return this.#chunks.join('') + this.#pieces.join('');
  }

  #writeMarkers(): void {
    for (const { text, span } of this.#markers.splice(0)) {
      Object.assign(span, { start: this.length, end: this.length + text.length });
      this.#push(`${text} `);
    }
  }

  #push(text: string): void {
    this.length += text.length;
    // Millions of small live strings would slow the collector down.
    if (this.#pieces.push(text) < 4096) return;
    this.#chunks.push(this.#pieces.join(''));
    this.#pieces = [];
  }
}
