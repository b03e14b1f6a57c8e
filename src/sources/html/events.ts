import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { Parser } from 'htmlparser2';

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
  /** While this is true, elements open with no attributes. */
  readonly isSkipping: boolean;
  /** `class`, `href` and `title` are still to be decoded. */
  open(name: string, attributes: Attributes): void;
  /** `raw` is still to be decoded, since most of a page's text is scripts that nobody reads. */
  text(raw: string): void;
  close(name: string): void;
}

export const decodeBytes = (raw: string) => (/[\x80-\xff]/.test(raw) ? Buffer.from(raw, 'latin1').toString() : raw);

export function decodeRaw(raw: string, decodeEntities = decodeHTML): string {
  return raw.includes('&') ? decodeEntities(decodeBytes(raw)) : decodeBytes(raw);
}

export const decodeAttribute = (raw: string | undefined) => raw && decodeRaw(raw, decodeHTMLAttribute);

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
        const kept = opening && !handler.isSkipping && KEPT.get(name);
        if (!kept) return;
        if (attributes === NO_ATTRIBUTES) attributes = blankAttributes();
        // These three are most of a page's attributes, and few of them are ever read.
        if (kept === 'class') attributes.class ??= value;
        else if (kept === 'href') attributes.href ??= value;
        else if (kept === 'title') attributes.title ??= value;
        else attributes[kept] ??= decodeAttribute(value);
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
    // Most strings are dropped at once, so copying each is wasted.
    { decodeEntities: false, detachStrings: false },
  ).end(utf8.toString('latin1'));
}
