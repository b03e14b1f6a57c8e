import { decodeHTMLStrict } from 'entities/decode';
import { isDigit, isLetter, isWordChar, plainForm } from './characters.js';
import { ENTITY, STRUCTURE } from './markup.js';
import type { Span } from './sentences.js';

/** What stood between two characters of a key. */
export const Gap = { none: 0, space: 1, break: 2, hyphen: 3, lineHyphen: 4, dash: 5, bullet: 6 } as const;
export const GAP_MASK = 7;
/** Set on a character that was a capital. */
export const CAPITAL = 8;

/** A text without its typography and layout, and the way back to it. */
export interface Folded {
  /** The characters that count, in lower case, with no white space, dashes or markup. */
  key: string;
  /** For each unit of the key, the gap before it and whether it was a capital. */
  marks: Uint8Array;
  /** For each unit of the key, the offset in the text of the character that gave it. */
  origins: Int32Array;
}

const ENTITY_HERE = new RegExp(ENTITY.source, 'iy');
const MAY_HOLD_MARKUP = /[>#\]\\]|[-=]{3}/;
/** A figure that a dash would be the sign of. */
const FIGURE_HERE = /[$€£¥]?[.,]?\p{Nd}/uy;
const ARABIC = /[\u0600-\u06FF]/;
const [SPACE, HYPHEN, QUOTE] = [32, 45, 39];

const matchesAt = (pattern: RegExp, text: string, at: number) => {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
};

const SLAB_BYTES = 65_536;
let slab = new ArrayBuffer(0);
let slabUsed = 0;

/** Room for a key. A quote's is cut from a shared slab, since a buffer of its own costs more than folding it. */
function allocate(size: number): [Int32Array, Uint16Array, Uint8Array] {
  const bytes = Math.ceil((size * 7) / 4) * 4;
  const shared = bytes < SLAB_BYTES / 4;
  if (shared && slabUsed + bytes > slab.byteLength) [slab, slabUsed] = [new ArrayBuffer(SLAB_BYTES), 0];
  const [buffer, at] = shared ? [slab, slabUsed] : [new ArrayBuffer(bytes), 0];
  if (shared) slabUsed += bytes;
  return [
    new Int32Array(buffer, at, size),
    new Uint16Array(buffer, at + size * 4, size),
    new Uint8Array(buffer, at + size * 6, size),
  ];
}

class Folder {
  private units: Uint16Array;
  private marks: Uint8Array;
  private origins: Int32Array;
  private length = 0;
  private gap: number = Gap.none;

  constructor(private readonly text: string) {
    [this.origins, this.units, this.marks] = allocate(text.length + 8);
  }

  read(from: number, to: number): void {
    const { text } = this;
    for (let at = from; at < to; at++) {
      const unit = text.charCodeAt(at);
      if (unit >= 97 && unit <= 122) this.emit(unit, at, 0);
      else if (unit === SPACE) this.space(false);
      else if (unit >= 65 && unit <= 90) this.emit(unit + 32, at, CAPITAL);
      else {
        const entity = unit === 38 ? matchesAt(ENTITY_HERE, text, at) : undefined;
        const next = at + (entity?.length ?? 1);
        if (unit < 128 && !entity) this.symbol(text[at] as string, at, next);
        else for (const char of entity ? decodeHTMLStrict(entity) : (text[at] as string)) this.spell(char, at, next);
        at = next - 1;
      }
    }
  }

  finish(): Folded {
    const pieces: string[] = [];
    for (let at = 0; at < this.length; at += 8192) {
      const units = this.units.subarray(at, Math.min(this.length, at + 8192));
      pieces.push(String.fromCharCode.apply(null, units as unknown as number[]));
    }
    return { key: pieces.join(''), marks: this.marks, origins: this.origins };
  }

  private spell(char: string, at: number, next: number): void {
    // The half space of Persian is typed as a whole space, or as none.
    if (char === '\u200C' && this.gap === Gap.none && ARABIC.test(this.last() ?? '')) this.gap = Gap.lineHyphen;
    // CO₂ is typed as CO2. After a digit a subscript is a base or an index, and stays what it is.
    const subscript = char >= '₀' && char <= '₉' && isLetter(this.last());
    const form = subscript ? char.normalize('NFKD') : plainForm(char);
    for (let index = 0; index < form.length; index++) this.symbol(form[index] as string, at, next);
  }

  private symbol(char: string, at: number, next: number): void {
    switch (char) {
      case '\n':
      case '\r':
      case '\f':
        this.space(true);
        return;
      case ' ':
      case '\t':
      case '\v':
        this.space(false);
        return;
      case '\u00AD':
        if (/[\r\n]/.test(this.text[next] ?? '')) this.gap = Gap.lineHyphen;
        return;
      case '-':
        this.hyphen(at, next);
        return;
      case '—':
        this.gap = Gap.dash;
        return;
      case '•':
        this.gap = Gap.bullet;
        return;
      case '`':
        return;
      case '"':
        // After a digit the two kinds of quote mark are feet and inches.
        this.emit(this.gap === Gap.none && isDigit(this.last()) ? 34 : QUOTE, at, 0);
        return;
      case '*':
      case '_':
      case '+':
      case '|':
        if (this.isMarkup(char, at, next)) return;
    }
    const lower = char.toLowerCase();
    this.emit(lower.charCodeAt(0), at, lower === char ? 0 : CAPITAL);
  }

  private hyphen(at: number, next: number): void {
    const attached = this.gap === Gap.none && /[\p{L}\p{M}\p{N}%°)\]]/u.test(this.last() ?? '');
    const doubled = this.text[at - 1] === '-';
    if (!attached && !doubled && matchesAt(FIGURE_HERE, this.text, next)) this.emit(HYPHEN, at, 0);
    else if (this.gap === Gap.break || this.gap === Gap.bullet) this.gap = Gap.bullet;
    else this.gap = this.gap === Gap.none && this.text[at] !== '–' ? Gap.hyphen : Gap.dash;
  }

  /** Tells emphasis, bullets and table borders from the same signs in `2*3`, `snake_case` or `|x|`. */
  private isMarkup(char: string, at: number, next: number): boolean {
    const { text } = this;
    const spacedAfter = !/\S/.test(text[next] ?? '');
    if (char === '|') {
      const border = spacedAfter || /\n\||^\|/.test(text.slice(Math.max(0, at - 1), next));
      if (border) this.space(false);
      return border;
    }
    if (char !== '_' && spacedAfter && (this.gap === Gap.break || at === 0)) {
      this.gap = Gap.bullet;
      return true;
    }
    if (char === '+') return false;
    let after = next;
    while (text[after] === char && after - next < 3) after++;
    if (this.gap !== Gap.none) return !spacedAfter || text[at - 1] === char;
    const inside = char === '_' ? isWordChar : isDigit;
    return !(inside(this.last()) && inside(text[after]));
  }

  private space(lineBreak: boolean): void {
    if (this.gap === Gap.hyphen) this.gap = Gap.lineHyphen;
    else if (this.gap <= Gap.space) this.gap = lineBreak ? Gap.break : Gap.space;
  }

  private last(): string | undefined {
    return this.length === 0 ? undefined : String.fromCharCode(this.units[this.length - 1] as number);
  }

  private emit(unit: number, at: number, capital: number): void {
    if (this.length === this.units.length) this.grow();
    this.units[this.length] = unit;
    this.marks[this.length] = this.gap | capital;
    this.origins[this.length++] = at;
    this.gap = Gap.none;
  }

  private grow(): void {
    const size = Math.ceil(this.length * 1.5) + 16;
    const { units, marks, origins } = this;
    [this.origins, this.units, this.marks] = allocate(size);
    this.units.set(units);
    this.marks.set(marks);
    this.origins.set(origins);
  }
}

/** Folds a text, leaving out its Markdown and the ranges in `skip`. */
export function fold(text: string, skip: readonly Span[] = []): Folded {
  const omitted = [...skip];
  for (const { 0: markup, index } of MAY_HOLD_MARKUP.test(text) ? text.matchAll(STRUCTURE) : []) {
    omitted.push({ start: index, end: index + markup.length });
  }
  if (skip.length > 0) omitted.sort((a, b) => a.start - b.start);
  const folder = new Folder(text);
  let at = 0;
  for (const { start, end } of omitted) {
    folder.read(at, start);
    at = Math.max(at, end);
  }
  folder.read(at, text.length);
  return folder.finish();
}

/** The range of the text that gave the key's units from `start` up to `end`. */
export function unfold(text: string, { origins }: Folded, start: number, end: number): Span {
  const last = origins[end - 1] as number;
  const entity = matchesAt(ENTITY_HERE, text, last);
  const decoded = entity !== undefined && decodeHTMLStrict(entity) !== entity;
  return { start: origins[start] as number, end: last + (decoded ? entity.length : 1) };
}
