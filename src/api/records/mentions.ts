import { posix } from 'node:path';
import { unescape as decodePercents } from 'node:querystring';
import { sourceKey } from '../../contract/url.js';

// What stored JSON names, found without knowing its form: a log holds whatever callers and agents wrote.

const URL_FIELD = /"url":("[^"\\]*(?:\\.[^"\\]*)*")/g;
const URL_IN_TEXT = /\b(?:https?|file):\/\/[^\s"\\<>[\]]{1,4000}/gi;
const TRAILING = /[).,;:!?'*_`”’]$/;
const JWS_PAYLOAD = /eyJ[\w-]{20,200}\.(eyJ[\w-]+)\./g;
const REFERENCES = /"referenceTaskIds":\[([^\]]*)\]/g;

const urlFieldsIn = (json: string): string[] =>
  Array.from(new Set(Array.from(json.matchAll(URL_FIELD), ([, value]) => value as string)), (url) => JSON.parse(url));

/** Whether JSON text gives the URL of one of the sources, in a field or in prose. */
export function mentions(json: string, keys: ReadonlySet<string>): boolean {
  const urls = new Set(urlFieldsIn(json));
  for (let [url] of json.matchAll(URL_IN_TEXT)) {
    for (let trimmed = 0; urls.add(url) && trimmed < 5 && TRAILING.test(url); trimmed++) url = url.slice(0, -1);
  }
  return [...urls].some((url) => keys.has(sourceKey(url)));
}

/** Whether a cited path, such as `docs/q3.md`, could mean one of the sources. The folder that it starts from is not kept. */
export function mayBePathOf(cited: string, keys: ReadonlySet<string>): boolean {
  if (/^[a-z][a-z\d+.-]+:/i.test(cited)) return false;
  const path = posix.normalize(decodePercents(cited.trim().replace(/#.*/s, '')).replaceAll('\\', '/'));
  const ending = `/${path.replace(/^(?:\.\.\/)*\/?/, '')}`;
  return [...keys].some((key) => key.startsWith('file:') && decodePercents(key).endsWith(ending));
}

/** Whether JSON text cites a path that could mean one of the sources. */
export function mentionsPath(json: string, keys: ReadonlySet<string>): boolean {
  return urlFieldsIn(json).some((cited) => mayBePathOf(cited, keys));
}

/** The tasks that the receipts in JSON text were signed for. */
export function tasksNamedIn(json: string): string[] {
  return Array.from(json.matchAll(JWS_PAYLOAD), ([, payload = '']) => {
    try {
      return JSON.parse(Buffer.from(payload, 'base64url').toString()).task_id;
    } catch {
      return undefined;
    }
  }).filter((id) => typeof id === 'string');
}

/** The tasks that the messages in JSON text follow on from. The host shows each of these to the agent. */
export function tasksReferredToIn(json: string): string[] {
  return [...json.matchAll(REFERENCES)].flatMap(([, ids = '']) => ids.match(/[^\s",]+/g) ?? []);
}
