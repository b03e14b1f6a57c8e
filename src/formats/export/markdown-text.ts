import { printable } from '../../report/printable.js';

/** Only what Markdown could act on is escaped, so that ordinary prose stays as readable as it was. */
const INLINE = /[\\`*[\]~|]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?=\S)|&(?=#?\w+;)|:(?=\/\/)|(?<=\bwww)\./giu;
const OPENS_BLOCK = /^(?:[#>=]|[-+](?![\d.])|\d{1,9}(?=[.)](?:\s|$)))/;

/** Makes text safe to set in a line of Markdown: it can open no link, image, tag or block. */
export function escapeMarkdown(text: string): string {
  const line = printable(text)
    .replace(/\s+/g, ' ')
    .trim()
    .replace(INLINE, '\\$&')
    .replace(/\\\[(?=\d)/g, '&#91;');
  return line.replace(OPENS_BLOCK, (opening) => (/\d/.test(opening) ? `${opening}\\` : `\\${opening}`));
}

/** A URL that cannot end the link which holds it. */
export function escapeUrl(url: string): string {
  return url.replace(/[\s<>\\`\p{Cc}\p{Cf}]/gu, encodeURIComponent).replace(/&(?=#?\w+;)/g, '%26');
}

export function fenced(code: string): string {
  const body = printable(code).replace(/^(`{3,}|~{3,}).*\n([\s\S]*)\n\s*\1$/, '$2');
  const longest = Array.from(body.matchAll(/`+/g)).reduce((most, [run]) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${body}\n${fence}`;
}
