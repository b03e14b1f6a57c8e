import type { Span } from '../../contract/capture.js';
import { type Attributes, decodeAttribute } from './events.js';

/** An element that says, by its name or class, that it holds a date. */
export interface DatedElement extends Span {
  /** Its name, class, id and item property. */
  label: string;
  /** The machine-readable date in its attributes. */
  value?: string;
}

const DATED = /date|datum|time|publish|posted|byline|meta|fecha|created|erstellt|(?:^|[\s_-])data(?:$|[\s_-])/i;
const PAYWALL = /[pP]aywall|regwall|subscriber-only|piano-offer|paid-?[cC]ontent/;
/** A page has a few dozen of each kind. Past this, they are a listing's. */
const MOST = 2000;
/** A longer sheet is a framework's, whose scripts show and hide things at will. */
const LONGEST_STYLES = 5000;
const HIDING_RULE = /(?:^|\})\s*([.#][\w-]+)\s*\{[^{}]*?(?:display\s*:\s*none|visibility\s*:\s*hidden)/g;

/** What a page says of itself, outside its text. */
export class Signals {
  /** By lower-case name. The first of each counts. */
  readonly meta = new Map<string, string>();
  readonly linkedData: string[] = [];
  readonly dated: DatedElement[] = [];
  title?: string;
  canonical?: string;
  language = '';
  hasScript = false;
  hasPassword = false;
  hasPaywall = false;

  readonly #hiddenSelectors = new Set<string>();

  /** Whether the page's own styles hide an element by its one class or its id. */
  hides({ class: classes, id }: Attributes): boolean {
    if (this.#hiddenSelectors.size === 0) return false;
    return (
      (id !== undefined && this.#hiddenSelectors.has(`#${id}`)) ||
      (classes !== undefined && this.#hiddenSelectors.has(`.${classes}`))
    );
  }

  /** A rule counts only if it is the one rule that names its selector, so that no other can show the element again. */
  #readStyles(css: string): void {
    if (css.length > LONGEST_STYLES) return;
    for (const [, selector = ''] of css.matchAll(HIDING_RULE)) {
      if (css.indexOf(selector) === css.lastIndexOf(selector)) this.#hiddenSelectors.add(selector);
    }
  }

  /** Looks at an element as it opens. Gives a function if it wants the element's raw content. */
  note(
    name: string,
    attributes: Attributes,
    label: string,
    withSpan: (then: (span: Span) => void) => void,
  ): ((content: string) => void) | undefined {
    const { itemprop, content } = attributes;
    if (name === 'meta') {
      for (const key of [attributes.property, attributes.name, itemprop, attributes['http-equiv']]) {
        if (key && content?.trim() && !this.meta.has(key.toLowerCase())) this.meta.set(key.toLowerCase(), content);
      }
    } else if (name === 'script') {
      if (attributes.type?.includes('ld+json')) return (json) => this.linkedData.push(json);
      this.hasScript = true;
    } else if (name === 'style') {
      if (!attributes.media) return (css) => this.#readStyles(css);
    } else if (name === 'title') {
      return (title) => {
        this.title ??= title;
      };
    } else if (name === 'link') {
      if (attributes.rel?.toLowerCase() === 'canonical') this.canonical ??= decodeAttribute(attributes.href);
    } else if (name === 'html') this.language ||= attributes.lang ?? '';
    else if (name === 'input') this.hasPassword ||= attributes.type?.toLowerCase() === 'password';
    else if ((label || itemprop || name === 'time') && name !== 'body' && this.dated.length < MOST) {
      if (name === 'time' || itemprop?.includes('date') || DATED.test(label)) {
        const value = attributes.datetime ?? content ?? decodeAttribute(attributes.title);
        const marks = `${name} ${label} ${itemprop ?? ''} ${attributes.property ?? ''} ${attributes.pubdate === undefined ? '' : 'pubdate'}`;
        if (itemprop === 'datePublished' && value && !this.meta.has('itemprop:datepublished'))
          this.meta.set('itemprop:datepublished', value);
        withSpan((span) => this.dated.push({ ...span, label: marks, value }));
      }
      this.hasPaywall ||= PAYWALL.test(label);
    }
    return undefined;
  }
}
