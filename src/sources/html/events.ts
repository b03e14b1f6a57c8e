import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { Parser, Tokenizer } from 'htmlparser2';

/** The attributes that reading looks at. One fixed shape keeps the work for each element small. */
const blankAttributes = () => {
  const none = undefined as string | undefined;
  // biome-ignore format: one name a line would fill the screen
  return {
    class: none, id: none, style: none, hidden: none, role: none, href: none, rel: none, type: none, media: none,
    name: none, property: none, itemprop: none, content: none, 'http-equiv': none, lang: none, title: none,
    datetime: none, pubdate: none, colspan: none, rowspan: none, start: none, reversed: none, value: none,
  };
};

export type Attributes = ReturnType<typeof blankAttributes>;

const NO_ATTRIBUTES = blankAttributes();
const KEPT = new Map(Object.keys(NO_ATTRIBUTES).map((name) => [name, name as keyof Attributes]));

export interface PageHandler {
  open(name: string, attributes: Attributes): void;
  /** `raw` is still to be decoded, since most of a page's text is scripts that nobody reads. */
  text(raw: string): void;
  close(name: string): void;
}

export const decodeBytes = (raw: string) => (/[\x80-\xff]/.test(raw) ? Buffer.from(raw, 'latin1').toString() : raw);

export function decodeRaw(raw: string, decodeEntities = decodeHTML): string {
  return raw.includes('&') ? decodeEntities(decodeBytes(raw)) : decodeBytes(raw);
}

/**
 * Most of a page is scripts and attribute values, which the stock tokenizer crosses a character at a time. This saves a
 * tenth of the time to read a page. The method is private, so the library's version is pinned and a test holds the two
 * tokenizers to the same events.
 */
export class SkippingTokenizer extends Tokenizer {}
Object.assign(SkippingTokenizer.prototype, {
  fastForwardTo(this: { buffer: string; index: number; offset: number }, code: number): boolean {
    const at = this.buffer.indexOf(String.fromCharCode(code), this.index + 1 - this.offset);
    this.index = (at < 0 ? this.buffer.length - 1 : at) + this.offset;
    return at >= 0;
  },
});

/**
 * Calls the handler for each element and each piece of text. Every element that opens also closes. Markup is ASCII, so
 * the page is parsed a byte to a character, which V8 handles fastest, and only what is kept is decoded.
 */
export function walkHtml(utf8: Buffer, handler: PageHandler): void {
  let opening = '';
  let attributes = NO_ATTRIBUTES;
  const finishOpening = () => {
    if (opening) handler.open(opening, attributes);
    opening = '';
    attributes = NO_ATTRIBUTES;
  };
  new Parser(
    {
      onopentagname(name) {
        finishOpening();
        opening = name;
      },
      onattribute(name, value) {
        const kept = KEPT.get(name);
        if (!kept || !opening) return;
        if (attributes === NO_ATTRIBUTES) attributes = blankAttributes();
        if (kept === 'class') attributes.class ??= value;
        else attributes[kept] ??= decodeRaw(value, decodeHTMLAttribute);
      },
      ontext(raw) {
        finishOpening();
        handler.text(raw);
      },
      onclosetag(name) {
        finishOpening();
        handler.close(name);
      },
    },
    { decodeEntities: false, Tokenizer: SkippingTokenizer },
  ).end(utf8.toString('latin1'));
}
