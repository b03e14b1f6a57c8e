import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Capture } from '../contract/capture.js';
import { hostOf } from '../contract/url.js';
import { sha256 } from '../custody/digest.js';
import { unavailable } from './reading.js';

const VERSION = 1;
const ENDING = '.capture.json';

export const isSavedCapture = (path: string) => path.endsWith(ENDING);

/** Writes a capture to a file named after its URL and text, so that a page that has changed replaces nothing. */
export async function saveCapture(folder: string, capture: Capture): Promise<void> {
  const host = (hostOf(capture.url) ?? 'source').replace(/[^\w.-]|^\./g, '_').slice(0, 80);
  const path = join(folder, `${host}-${sha256(`${capture.url}\n${capture.sha256}`).slice(0, 20)}${ENDING}`);
  const draft = join(folder, `.${crypto.randomUUID()}`);
  await mkdir(folder, { recursive: true });
  await writeFile(draft, `${JSON.stringify({ citewire_capture_version: VERSION, ...capture })}\n`);
  await rename(draft, path);
}

export function parseSavedCapture(json: string): Capture {
  const { citewire_capture_version: version, ...capture } = JSON.parse(json);
  if (version !== VERSION) {
    throw unavailable(`It is a saved capture of version ${version}, and this release reads version ${VERSION}.`);
  }
  if (typeof capture.url !== 'string' || typeof capture.text !== 'string' || sha256(capture.text) !== capture.sha256) {
    throw unavailable('Its text no longer fits its SHA-256, so it was changed after it was saved.');
  }
  return capture;
}
