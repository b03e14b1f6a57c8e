import { readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { CaptureInit } from '../contract/capture.js';
import { CitewireError, messageOf } from '../contract/errors.js';
import { SOURCE_TYPES } from '../contract/source-type.js';
import { parseDate } from './dates.js';
import { decodeText } from './decode.js';
import { isRecord, MB } from './reading.js';

/** A source that the operator supplies: its text, or the file that holds it. */
export type SourceEntry = CaptureInit | (Omit<CaptureInit, 'text'> & { file: string });

/** The longest string that V8 holds is a little over this. */
const MAX_LIST_BYTES = 500 * MB;

const isString = (value: unknown) => typeof value === 'string';
const isBoolean = (value: unknown) => typeof value === 'boolean';

const FIELDS: Record<string, [fits: (value: unknown) => boolean, form: string]> = {
  url: [isString, 'a string'],
  text: [isString, 'a string'],
  file: [isString, 'a path'],
  title: [isString, 'a string'],
  publisher: [isString, 'a string'],
  media_type: [isString, 'a string'],
  complete: [isBoolean, 'true or false'],
  unconfirmed: [isBoolean, 'true or false'],
  publication_date: [(value) => value === '' || parseDate(value) !== null, 'a date such as "2026-10-02"'],
  retrieved_at: [
    (value) => isString(value) && /^\d{4}-/.test(value) && !Number.isNaN(Date.parse(value)),
    'a timestamp such as "2026-11-01T08:00:00Z"',
  ],
  source_type: [(value) => SOURCE_TYPES.some((type) => type === value), `one of ${SOURCE_TYPES.join(', ')}`],
  aliases: [(value) => Array.isArray(value) && value.every(isString), 'a list of URLs'],
  regions: [(value) => Array.isArray(value) && value.every(isRecord), 'a list of regions'],
};

/** Checks a supplied source, and keeps its known fields. A relative `file` starts from `folder`. */
export function checkEntry(value: unknown, place: string, folder = '.'): SourceEntry {
  const refuse = (fault: string) => new CitewireError('invalid_input', `${place}: ${fault}`);
  if (!isRecord(value)) throw refuse('expected an object with "url" and either "text" or "file".');
  const entry: Record<string, unknown> = isRecord(value.call) ? { call: value.call } : {};
  for (const name in value) {
    const field = name.trim().toLowerCase();
    if (!Object.hasOwn(FIELDS, field) || value[name] == null) continue;
    const [fits, form] = FIELDS[field] as (typeof FIELDS)[string];
    if (!fits(value[name])) throw refuse(`"${name}" must be ${form}.`);
    entry[field] = value[name];
  }
  if (!(entry.url as string | undefined)?.trim()) throw refuse('"url" is missing.');
  if (entry.text !== undefined) delete entry.file;
  else if (entry.file) entry.file = resolve(folder, (entry.file as string).replaceAll('\\', '/'));
  else throw refuse('give either "text" or "file".');
  if ('publication_date' in entry) entry.publication_date = parseDate(entry.publication_date);
  return entry as SourceEntry;
}

function parseWhole(text: string): unknown[] | undefined {
  try {
    return [JSON.parse(text)].flat();
  } catch {
    return undefined;
  }
}

const looksLikeEntry = (value: unknown) => isRecord(value) && 'url' in value && ('text' in value || 'file' in value);

/**
 * Reads JSON Lines of sources, or a JSON array of them. Gives undefined for a file that is a document rather than a
 * list.
 */
export async function readSourceList(path: string): Promise<SourceEntry[] | undefined> {
  const isLines = /\.(?:jsonl|ndjson)$/i.test(path);
  // A pipe such as /dev/fd/63 has no extension.
  if (!isLines && !/(?:(?<!\.capture)\.json|[\\/][^.\\/]*)$/i.test(path)) return undefined;
  if ((await stat(path)).size > MAX_LIST_BYTES) {
    throw new CitewireError(
      'limit_exceeded',
      `${path} is over ${MAX_LIST_BYTES / MB} MB. Split it into several lists.`,
    );
  }
  const text = decodeText(await readFile(path));
  const first = isLines ? undefined : (parseWhole(text) ?? parseWhole(/\S.*/.exec(text)?.[0] ?? ''))?.[0];
  return isLines || looksLikeEntry(first) ? parseSourceList(text, path, dirname(path)) : undefined;
}

/** The entries in the text of a list. `name` is for messages, and a relative `file` starts from `folder`. */
export function parseSourceList(text: string, name: string, folder: string): SourceEntry[] {
  const whole = parseWhole(text);
  if (whole) return whole.map((value, index) => checkEntry(value, `${name}, entry ${index + 1}`, folder));
  const entries: SourceEntry[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const json = line.trim();
    if (!json) continue;
    const place = `${name}:${index + 1}`;
    let value: unknown;
    try {
      value = JSON.parse(json);
    } catch (error) {
      throw new CitewireError('invalid_input', `${place}: each line must be one JSON object. ${messageOf(error)}.`);
    }
    entries.push(checkEntry(value, place, folder));
  }
  return entries;
}
