import type { CaptureInit, Span } from '../../contract/capture.js';
import type { Citation } from '../../contract/claim.js';
import { firstIndex } from '../../text/first-index.js';
import { defined, string } from '../loose.js';
import type { AnnotatedText, Annotation } from '../markdown/index.js';

export type Unit = 'utf16' | 'codePoint' | 'byte';

const WIDTHS: Record<Unit, (codePoint: number) => number> = {
  utf16: (codePoint) => (codePoint > 0xffff ? 2 : 1),
  codePoint: () => 1,
  byte: (codePoint) => (codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint > 0xffff ? 4 : 3),
};

/** A provider's offsets into one block of text, and the words there if it repeats them. */
export interface Range {
  start?: number;
  end?: number;
  unit: Unit;
  text?: string;
}

/** One block of an answer's text. */
export class TextBlock {
  /** For each unit, the offset in that unit of each UTF-16 offset. */
  readonly #tables: Partial<Record<Unit, Uint32Array>> = {};

  constructor(
    readonly text: string,
    readonly base: number,
  ) {}

  get span(): Span {
    return { start: this.base, end: this.base + this.text.length };
  }

  #table(unit: Unit): Uint32Array {
    const table = new Uint32Array(this.text.length + 1);
    for (let at = 0; at < this.text.length;) {
      const codePoint = this.text.codePointAt(at) as number;
      const next = at + WIDTHS.utf16(codePoint);
      table.fill((table[at] as number) + WIDTHS[unit](codePoint), at + 1, next + 1);
      at = next;
    }
    return table;
  }

  #convert(offset: number, unit: Unit): number {
    this.#tables[unit] ??= this.#table(unit);
    return firstIndex(this.#tables[unit], (each) => each > offset) - 1;
  }

  /** The span in the answer. Words that the provider repeats are trusted over its offsets. */
  locate({ start, end, unit, text }: Range): Span | undefined {
    const from = start ?? end;
    const spanIn = (each: Unit) => ({
      start: this.#convert(from ?? 0, each),
      end: this.#convert(end ?? from ?? 0, each),
    });
    const shifted = (span: Span) => ({ start: this.base + span.start, end: this.base + span.end });
    if (!text) return from === undefined || (end ?? from) < from ? undefined : shifted(spanIn(unit));
    for (const each of [unit, 'codePoint', 'utf16', 'byte'] as const) {
      const span = spanIn(each);
      if (this.text.slice(span.start, span.end) === text) return shifted(span);
    }
    const near = spanIn(unit).start;
    const found = [this.text.lastIndexOf(text, near), this.text.indexOf(text, near)].filter((at) => at >= 0);
    const [at] = found.sort((a, b) => Math.abs(a - near) - Math.abs(b - near));
    return at === undefined ? undefined : shifted({ start: at, end: at + text.length });
  }
}

/** Collects a provider's response as one text with citations beside it. */
export class Answer implements AnnotatedText {
  text = '';
  readonly annotations: Annotation[] = [];
  readonly labelled = new Map<string, Citation[]>();
  readonly known: Citation[] = [];
  readonly carried: CaptureInit[] = [];
  readonly #carriedTexts = new Set<string>();
  #breakPending = false;

  append(text: unknown): TextBlock {
    const words = typeof text === 'string' ? text : '';
    if (this.#breakPending && this.text && words) this.text += '\n\n';
    this.#breakPending &&= !words;
    const block = new TextBlock(words, this.text.length);
    this.text += words;
    return block;
  }

  /** Keeps the next text from running on, as after a tool call. */
  endParagraph(): void {
    this.#breakPending = true;
  }

  /** A citation that names no source is a marker with no target. One with no span covers what nothing else does. */
  cite(span: Span | undefined, sources: (Citation | undefined)[], within?: TextBlock): void {
    const citations = sources.filter((each) => each !== undefined);
    const message = 'The provider cites a source here that the response does not name.';
    const isWhole = citations.length === sources.length && sources.length > 0;
    const observations = isWhole ? [] : [{ code: 'dangling_marker' as const, message }];
    const place = span ?? { ...(within?.span ?? { start: 0, end: Infinity }), general: true };
    this.annotations.push({ ...place, citations, observations });
  }

  /** Source text that came in the response. Unless said otherwise it is a snippet. */
  carry(source: Citation | undefined, text: unknown, details: Partial<CaptureInit> = {}): void {
    const key = `${source?.url}\n${string(text)}`;
    if (!source || !string(text) || this.#carriedTexts.has(key)) return;
    this.#carriedTexts.add(key);
    this.carried.push(
      defined({ url: source.url, title: source.title, text: text as string, complete: false, ...details }),
    );
  }
}

/** A citation of the first address or name that is there. */
export function sourceOf(names: unknown[], title?: unknown, quote?: unknown): Citation | undefined {
  const url = names.map(string).find(Boolean);
  return url ? defined({ url, title: string(title), quote: string(quote)?.trim() }) : undefined;
}
