import type { Region } from '../contract/capture.js';

import { byStart } from '../contract/table-regions.js';
import { metadataOf } from './fields.js';
import type { Reading } from './reading.js';

/** A longer value is prose, which the judge reads by sentences. */
const MAX_FIELD = 200;
const MAX_PATH = 200;

interface Level {
  start: number;
  path: string;
  key: string;
  fields: string;
  isObject: boolean;
  flat: boolean;
}

/** The index after the closing quote of the string that opens at `start`. */
function stringEnd(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); ; quote = json.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (json[quote - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return quote + 1;
  }
}

/**
 * Keeps valid JSON as written, so that no number is rounded and a quote may include keys, but with the escapes in its
 * strings decoded. An object of short values is a table row.
 */
function render(json: string): Pick<Reading, 'text' | 'regions'> {
  const regions: Region[] = [];
  const levels: Level[] = [];
  const tokens = /["{}[\]]|[^\s"{}[\],:]+/g;
  let text = '';
  let copied = 0;
  let expectsKey = false;
  for (let token = tokens.exec(json); token; token = tokens.exec(json)) {
    const level = levels.at(-1);
    const at = text.length + token.index - copied;
    let value = token[0];
    if (value === '{' || value === '[') {
      const path = level ? `${level.path} ${level.key}`.trim().slice(-MAX_PATH) : '';
      if (level) level.flat = false;
      expectsKey = value === '{';
      levels.push({ start: at, path, key: '', fields: '', isObject: expectsKey, flat: true });
    } else if (value === '}' || value === ']') {
      const { start, path, fields, flat } = levels.pop() as Level;
      if (flat && fields)
        regions.push({ kind: 'table_row', start, end: at + 1, reading: `${path && `${path}. `}${fields}` });
      expectsKey = levels.at(-1)?.isObject ?? false;
    } else {
      if (value === '"') {
        tokens.lastIndex = stringEnd(json, token.index);
        value = json.slice(token.index + 1, tokens.lastIndex - 1);
        if (value.includes('\\')) {
          value = JSON.parse(`"${value}"`) as string;
          text += `${json.slice(copied, token.index)}"${value}"`;
          copied = tokens.lastIndex;
        }
      }
      if (!level?.isObject) continue;
      if (expectsKey) level.key = value;
      else if (value.length > MAX_FIELD) level.flat = false;
      else level.fields += `${level.fields && '; '}${level.key}: ${value}`;
      expectsKey = !expectsKey;
    }
  }
  return { text: text + json.slice(copied), regions: regions.sort(byStart) };
}

/** Gives undefined for JSON with comments or faults, which can still be quoted as text. */
export function readJson(json: string): Reading | undefined {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    return undefined;
  }
  return { ...metadataOf(value), ...render(json) };
}
