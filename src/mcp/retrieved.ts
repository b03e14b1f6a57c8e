import type { CaptureInit } from '../contract/capture.js';
import { isWebUrl } from '../sources/reading.js';
import { parseJsonBlocks } from './json-blocks.js';

/** One call of a tool, with its result in the forms that recognisers look at. */
export interface ToolCall {
  server: string;
  tool: string;
  args: Record<string, unknown>;
  /** The result's text blocks. */
  texts: string[];
  /** Its structured content, or else those of its text blocks that are JSON. */
  values: unknown[];
  /** The folder that a relative path starts from, if the operator gave it. */
  root?: string;
}

/** One page of a paged fetch. `start` counts code points, and `run` tells apart fetches whose pages do not mix. */
export interface Page {
  run: string;
  start: number;
  last: boolean;
}

/** What a result says of one source. */
export type Retrieved =
  /** `verbatim` text has been through a reader already, whatever its media type. */
  | (CaptureInit & { page?: Page; verbatim?: boolean })
  | { url: string; bytes: Uint8Array; contentType?: string }
  | { url: string; failure: string }
  | { url: string; link: true };

/** Gives the sources in a result of the kind that it knows, and undefined for any other. */
export type Recogniser = (call: ToolCall) => Retrieved[] | undefined;

/** Whether a tool has one of these names, perhaps behind a gateway's prefix. */
export const isTool = ({ tool }: ToolCall, ...names: string[]) =>
  names.some((name) => `_${tool}`.replace(/\W/g, '_').endsWith(`_${name}`));

/** All that the call asked for, web address or not. Exa also takes its list as JSON in a string. */
export function askedFor({ args }: ToolCall): string[] {
  const listed = typeof args.urls === 'string' ? parseJsonBlocks([args.urls])[0] : undefined;
  return [args.url, listed ?? args.urls, args.uri].flat().filter((value) => typeof value === 'string');
}

/** The web addresses that the call asked for. */
export const askedUrls = (call: ToolCall) => askedFor(call).filter(isWebUrl);

/** An address for text that has none of its own. */
export const toolUrl = ({ server, tool }: ToolCall, name: string) =>
  `mcp://${[server, tool, name].map(encodeURIComponent).join('/')}`;

const WORD_PART = /[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}。、，]/u;
const LONGEST_WORD = 60;

/** Drops the word that a cut may have split: "14" is no quote of "14.5". */
export function withoutCutWords(text: string, cut: { start?: boolean; end?: boolean }): string {
  let [start, end] = [0, text.length];
  while (cut.start && start < Math.min(end, LONGEST_WORD) && WORD_PART.test(text.charAt(start))) start++;
  while (cut.end && end > Math.max(start, text.length - LONGEST_WORD) && WORD_PART.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** The separate passages of a search hit. Each is its own capture, so that no quote bridges two. */
export function snippets(source: Omit<CaptureInit, 'text'>, texts: unknown[]): CaptureInit[] {
  return texts
    .filter((text) => typeof text === 'string')
    .flatMap((text) => text.replace(/(?<=\w)(?:\.\.\.|…)\s*$/, '\0').split(/\s(?:\[\.\.\.\]|\.\.\.|…)(?:\s|$)/))
    .map((text) => (text.endsWith('\0') ? withoutCutWords(text, { end: true }) : text).trim())
    .map((text) => ({ ...source, text, complete: false }));
}
