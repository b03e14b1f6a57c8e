import { messageOf } from '../contract/errors.js';
import type { Location, Skipped } from '../contract/report.js';
import { checkLimit } from './limits.js';
import { LINE_BREAK, lineAt, lineStarts } from './positions.js';
import { type Item, invalidClaim, unreadable } from './submission.js';
import { isContent } from './value.js';

/** How JSON opens. Prose may open with a bracket too, as `[1]` or `[Reuters](…)`, but not like this. */
const OPENING =
  /^\s*(?:(?:\/\/.*|\/\*[^*]*\*\/)\s+){0,20}(?:\[\s*){0,100}(?:\{\s*(?:["'“}]|\w+\s*:|\/[/*]|$)|(?<=\[\s{0,99})(?:"[^"\n]*"\s*(?:,|\]\s*$)|\]\s*$|$|\[\[))/;
const EVENT_STREAM = /^\s*(?:(?:event|id|retry|):.*\s+){0,20}data: ?\{/;

/** JSON Lines whose first lines are a title, a comment or damaged. */
const LATER_LINE = /^(?:(?:[^`~\r\n].*)?\r?\n){1,5}\{ ?(?:"\w+":.*)?"(?:claim|url)":/;

export function looksLikeJson(text: string): boolean {
  const head = text.trimStart().slice(0, 16 * 1024);
  return [OPENING, EVENT_STREAM, LATER_LINE].some((form) => form.test(head));
}

function attempt(text: string): { value: unknown } | { error: string } {
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

const BACKSLASH = 92;
function endOfString(text: string, open: number): number {
  for (let at = text.indexOf('"', open + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text.charCodeAt(at - 1 - slashes) === BACKSLASH) slashes++;
    if (slashes % 2 === 0) return at;
  }
  return text.length;
}

/** Where each value at a depth starts, and where those at the top end. JSON.parse tells neither. */
function outline(text: string, wanted: number): { starts: number[]; ends: number[] } {
  const starts: number[] = [];
  const ends: number[] = [];
  let depth = 0;
  let expecting = true;
  for (let at = 0; at < text.length; at++) {
    if (text.charCodeAt(at) <= 32) continue;
    const char = text[at];
    if (expecting && depth === wanted && char !== ',') {
      starts.push(at);
      expecting = false;
    }
    if (char === '"') at = endOfString(text, at);
    else if (char === '{' || char === '[') checkLimit('nesting', ++depth);
    else if ((char === '}' || char === ']') && --depth === 0) expecting = ends.push(at + 1) > 0;
    else if (char === ',' && depth === wanted) expecting = true;
  }
  return { starts, ends };
}

/** V8 gives no position for an unexpected token, so the shortest prefix that fails in the same way is looked for. */
function faultOffset(text: string, error: string): number {
  const stated = /at position (\d+)/.exec(error)?.[1];
  if (stated) return Math.min(Number(stated), text.trimEnd().length - 1);
  let [low, high] = [0, text.trimEnd().length];
  while (error.startsWith('Unexpected token') && high - low > 1) {
    const middle = (low + high) >>> 1;
    const result = attempt(text.slice(0, middle));
    if ('error' in result && result.error.startsWith('Unexpected token')) high = middle;
    else low = middle;
  }
  return Math.max(0, high - 1);
}

const causeOf = (error: string) => error.replace(/(?: in JSON)? at position.*|, (?:\.\.\.)?".*is not valid JSON$/s, '');

function readLines(text: string, at: (line: number) => Location, comments: Skipped[]): Item[] | undefined {
  const isStream = EVENT_STREAM.test(text);
  const items: Item[] = [];
  let unread = 0;
  for (const [index, written] of text.split(LINE_BREAK).entries()) {
    const line = (isStream ? (/^data:(?! ?\[DONE\])(.*)/s.exec(written)?.[1] ?? '') : written).trim();
    if (line === '') continue;
    if (/^(?:#|\/\/)/.test(line)) {
      comments.push({ text: line, reason: 'comment', ...at(index + 1) });
      continue;
    }
    // A bracket left open on the first line belongs to a document that spans lines.
    if (items.length === 0 && /^[[{]$|^\[\s*\{.*[^\]]$/s.test(line)) return undefined;
    const result = attempt(line.endsWith(',') ? line.slice(0, -1) : line);
    const location = at(index + 1);
    if ('value' in result) items.push({ value: result.value, location });
    else items.push({ invalid: invalidClaim(line, `The line is not valid JSON: ${causeOf(result.error)}.`, location) });
    // An indented line that happens to parse is more likely a piece of a broken document.
    if (!('value' in result) || typeof result.value !== 'object' || (items.length > 1 && /^\s/.test(written))) unread++;
    checkLimit('claims', items.length);
    if (unread === items.length && unread > 100) return undefined;
  }
  return unread < items.length ? items : undefined;
}

/** Documents one after another, as `jq` prints them. */
function readSequence(text: string, at: (offset: number) => Location): Item[] | undefined {
  const { starts, ends } = outline(text, 0);
  if (starts.length < 2 || starts.length !== ends.length) return undefined;
  const items = starts.map((start, index) => ({ ...attempt(text.slice(start, ends[index])), location: at(start) }));
  return items.every((item) => 'value' in item) ? items : undefined;
}

/** One JSON document, JSON Lines or an event stream. `alone` says that the items are one value and not a list. */
export function readJson(text: string, file?: string): { items: Item[]; alone: boolean; skipped?: Skipped[] } {
  const atLine = (line: number): Location => ({ ...(file && { file }), line });
  let lines: number[] | undefined;
  const atOffset = (offset: number) => {
    lines ??= lineStarts(text);
    return atLine(lineAt(lines, offset));
  };
  const whole = attempt(text);
  if ('error' in whole) {
    const skipped: Skipped[] = [];
    const items = readLines(text, atLine, skipped) ?? readSequence(text, atOffset);
    if (items) return { items, alone: false, skipped };
    throw unreadable(`this is not valid JSON: ${causeOf(whole.error)}.`, atOffset(faultOffset(text, whole.error)));
  }
  const { value } = whole;
  if (!Array.isArray(value) || isContent(value)) {
    return { items: [{ value, location: atOffset(text.search(/\S/)) }], alone: true };
  }
  const { starts } = outline(text, 1);
  return { items: value.map((each, index) => ({ value: each, location: atOffset(starts[index] ?? 0) })), alone: false };
}
