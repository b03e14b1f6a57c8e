import type { Capture, CaptureInit } from '../contract/capture.js';
import { markdownRegions } from '../contract/markdown-regions.js';
import { sourceKey } from '../contract/url.js';
import { createCapture } from '../custody/digest.js';
import { readSourceFile } from './files.js';
import { unavailable } from './reading.js';
import type { SourceEntry } from './source-list.js';

/** Completes text that came with no reader, finding the headings and tables of any Markdown in it. */
export function captureOfText(init: CaptureInit): Capture {
  const regions = init.regions ?? markdownRegions(init.text);
  return createCapture(regions.length > 0 ? { ...init, regions } : init);
}

export function addTo<Value>(map: Map<string, Value[]>, key: string, value: Value): void {
  const values = map.get(key);
  if (!values) map.set(key, [value]);
  else if (values.at(-1) !== value) values.push(value);
}

export async function loadEntry(entry: SourceEntry): Promise<Capture> {
  if ('text' in entry) {
    if (!/\S/.test(entry.text)) throw unavailable('The text supplied for it is empty.');
    return captureOfText(entry);
  }
  const { file, ...stated } = entry;
  const read = await readSourceFile(file);
  return { ...read, ...stated, complete: read.complete && stated.complete !== false };
}

interface Slot {
  entry: SourceEntry;
  capture?: Promise<Capture>;
}

/** The sources that the operator listed by URL. Each is read and hashed when it is first cited. */
export class SuppliedSources {
  readonly #byUrl = new Map<string, Slot[]>();
  readonly #byTitle = new Map<string, Slot[]>();

  add(entry: SourceEntry): void {
    const slot = { entry };
    for (const url of [entry.url, ...(entry.aliases ?? [])]) addTo(this.#byUrl, sourceKey(url), slot);
    if (entry.title) addTo(this.#byTitle, entry.title.trim(), slot);
  }

  /** The captures of a URL, or undefined if it is not listed. */
  find(url: string): Promise<Capture[]> | undefined {
    const slots = this.#byUrl.get(sourceKey(url));
    return slots && this.#load(slots);
  }

  /** The captures of the one source with this title, which is how providers name a document that has no URL. */
  findTitled(title: string): Promise<Capture[]> | undefined {
    const slots = this.#byTitle.get(title.trim());
    const other = slots?.find(({ entry }) => entry.url !== slots[0]?.entry.url);
    if (other)
      throw unavailable(`It is ambiguous: ${slots?.[0]?.entry.url} and ${other.entry.url} both have this title.`);
    return slots && this.#load(slots);
  }

  async #load(slots: Slot[]): Promise<Capture[]> {
    const results = await Promise.allSettled(slots.map((slot) => (slot.capture ??= loadEntry(slot.entry))));
    const captures = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    if (captures.length === 0) throw (results[0] as PromiseRejectedResult).reason;
    return captures;
  }
}
