import { decodeHTMLStrict } from 'entities/decode';

const TARGET = String.raw`(?:\((?:[^()\s]|\([^()\s]{0,200}\)){0,2000}(?:\s+"[^"\n]{0,300}")?\)|\[[A-Za-z][\w -]{0,60}\])`;

/**
 * Markdown that carries no words. Every repeat is bounded, so a scan is linear. Strike-through is absent on purpose:
 * it withdraws the words that it wraps. A `>` before a figure stays too, since it may mean "more than".
 */
export const STRUCTURE = new RegExp(
  [
    String.raw`^[ \t]{0,8}(?:>[ \t]?(?![ \t]*[\d.$€£=-])){1,8}`,
    String.raw`^ {0,3}#{1,6}(?=[ \t])`,
    String.raw`^[ \t|:]{0,20}[-=]{3,400}(?:[ \t:]{0,20}\|[ \t|:-]{0,2000})?[ \t]{0,20}$`,
    String.raw`!?\[(?=[^[\]]{0,500}\]${TARGET})`,
    String.raw`\]${TARGET}`,
    String.raw`</?(?:b|i|u|em|strong|mark|code|kbd|span|a)(?:\s[^<>]{0,500})?>`,
    String.raw`\\(?=[!-/:-@[-\`{-~])`,
  ].join('|'),
  'gm',
);

export const ENTITY = /&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,30});/gi;

const CODE = /`{1,3}([^`]{1,1000})`{1,3}/;
const EMPHASIS = /(?<![\p{L}\p{N}\\*_])(\*{1,3}|_{1,3})(?=[^\s*_.])(.{0,1000}?[^\s\\*_])\1(?![\p{L}\p{N}*_])/gsu;
const BULLET = /^[ \t]{0,16}[-*+•▪◦][ \t]+/gm;

/** The words of a piece of Markdown on one line. The result always matches the original as a quote. */
export function plainText(markdown: string): string {
  // Code is set aside under private-use marks, so that nothing inside it is read as markup.
  const code: string[] = [];
  const prose = markdown
    .split(CODE)
    .map((piece, index) => (index % 2 === 0 ? piece : `\u{F0000}${code.push(piece) - 1}\u{F0001}`))
    .join('');
  return prose
    .replace(BULLET, '')
    .replace(EMPHASIS, '$2')
    .replace(EMPHASIS, '$2')
    .replace(STRUCTURE, '')
    .replace(ENTITY, (entity) => decodeHTMLStrict(entity))
    .replace(/\u{F0000}(\d+)\u{F0001}/gu, (mark, index) => code[Number(index)] ?? mark)
    .replace(/\s+/g, ' ')
    .trim();
}
