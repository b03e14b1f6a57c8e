// The same parser as one file with its dependencies, which loads in a third of the time.
import markdownIt, { type StateInline, type Token } from 'markdown-it/browser';

const SCHEME = /(?:https?|file)$/i;
/** A bare URL ends at white space, at a marker, and at punctuation that no one leaves unescaped in one. */
const URL_REST =
  /:\/\/(?:[^\s<>"`|[\]“”«»、。，；！？（）「」【】\uE200]|\[(?!\^|\d{1,6}[\],])[^\s[\]]{0,40}\]){1,4000}/y;

/** Leaves the sentence's own punctuation out of a URL that was written without brackets. */
export function trimUrl(url: string): string {
  let unopened = url.split(')').length - url.split('(').length;
  let end = url.length;
  while (/[.,;:!?*_'’…]/.test(url[end - 1] ?? '') || (url[end - 1] === ')' && unopened-- > 0)) end--;
  return url.slice(0, end);
}

/** Runs as an inline rule so that the `_` and `*` of a URL are not read as emphasis. */
function bareUrl(state: StateInline, silent: boolean): boolean {
  if (silent || state.linkLevel > 0 || state.src[state.pos] !== ':') return false;
  const scheme = SCHEME.exec(state.src.slice(Math.max(0, state.pos - 5), state.pos))?.[0];
  URL_REST.lastIndex = state.pos;
  const rest = scheme && trimUrl(URL_REST.exec(state.src)?.[0] ?? '');
  if (!rest || rest.length < 4 || !state.pending.endsWith(scheme)) return false;
  state.pending = state.pending.slice(0, -scheme.length);
  state.push('bare_url', '', 0).content = scheme + rest;
  state.pos += rest.length;
  return true;
}

// Link definitions are read with the source list, since a label may be defined anew for each part of a merged answer.
// HTML blocks are read as paragraphs, and struck-out text keeps its tildes, so that no words go unseen.
const parser = markdownIt({ html: true }).disable(['reference', 'html_block', 'strikethrough']);
parser.inline.ruler.after('text', 'bare_url', bareUrl);
// Nothing is rendered from these tokens, and a cited URL is never rewritten.
parser.validateLink = () => true;
parser.normalizeLink = (url) => url;
parser.normalizeLinkText = (url) => url;
parser.core.ruler.disable(['inline', 'text_join']);

/** The block structure. Inline content is left unparsed, so that only one block's tokens are held at a time. */
export function blockTokens(text: string): Token[] {
  return parser.parse(text, { tableCellBudget: text.length });
}

export function inlineTokens(content: string): Token[] {
  const tokens: Token[] = [];
  parser.inline.parse(content, parser, {}, tokens);
  return tokens;
}

export const unescapeMarkdown = (text: string): string => parser.utils.unescapeAll(text);
