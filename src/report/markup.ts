import { printable } from './printable.js';

const SPECIAL = /[&<>"'\uFFFE\uFFFF\p{Cs}]/gu;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Makes text safe in HTML and XML, between tags or in a quoted attribute. What XML cannot hold becomes U+FFFD. */
export const escapeText = (text: string): string =>
  printable(text).replace(SPECIAL, (char) => ENTITIES[char] ?? '\uFFFD');

/** HTML that is ready to be written. Only the `html` tag should make one. */
export class Markup {
  constructor(private readonly text: string) {}

  toString(): string {
    return this.text;
  }
}

export type Content = Markup | string | number | false | null | undefined | Content[];

function write(content: Content): string {
  if (content instanceof Markup) return content.toString();
  if (Array.isArray(content)) return content.map(write).join('');
  return content === false || content === null || content === undefined ? '' : escapeText(`${content}`);
}

const compacted = new WeakMap<TemplateStringsArray, string[]>();

/** A template whose every value is escaped, unless it is markup itself. Its own line breaks and indents are dropped. */
export function html(template: TemplateStringsArray, ...values: Content[]): Markup {
  const parts = compacted.get(template) ?? template.map((part) => part.replace(/\n\s*/g, ''));
  compacted.set(template, parts);
  return new Markup(parts.reduce((text, part, at) => text + write(values[at - 1]) + part));
}
