import { existsSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Capture } from '../../contract/capture.js';
import { messageOf } from '../../contract/errors.js';
import { printable } from '../../report/printable.js';
import { createSourceResolver, readSourceFile } from '../../sources/index.js';
import type { SourceResolver } from '../../verify/source-resolver.js';
import { printJson } from '../io.js';
import { type SourceFlags, sourceOptions } from '../source-options.js';

interface ReadFlags extends SourceFlags {
  json?: boolean;
  regions?: boolean;
}

type Entry = Capture | { url: string; error: string };

async function read(source: string, resolver: SourceResolver, hasSources: boolean): Promise<Entry> {
  const isFile = !/^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(source) && (!hasSources || existsSync(source));
  const url = isFile && !/^file:/i.test(source) ? pathToFileURL(source).href : source;
  try {
    if (isFile) return await readSourceFile(url === source ? fileURLToPath(url) : source);
  } catch (error) {
    return { url, error: messageOf(error) };
  }
  const lookup = await resolver.resolve({ url });
  if (lookup.status !== 'found') {
    return { url, error: lookup.status === 'unavailable' ? lookup.reason : 'It is not among the sources given.' };
  }
  const [first, ...others] = lookup.captures as [Capture, ...Capture[]];
  if (others.length === 0) return first;
  return { ...first, regions: undefined, text: lookup.captures.map(({ text }) => text).join('\n\n[…]\n\n') };
}

function toJson(entry: Entry, withRegions = false) {
  if ('error' in entry)
    return { url: entry.url, text: null, title: null, publisher: null, publication_date: null, error: entry.error };
  const {
    url,
    text,
    title,
    publisher,
    publication_date,
    retrieved_at,
    complete,
    media_type,
    aliases,
    regions = [],
  } = entry;
  return {
    url,
    text,
    title,
    publisher,
    publication_date,
    retrieved_at,
    complete,
    media_type,
    aliases,
    ...(withRegions && { regions }),
  };
}

function describe({ url, text, title, publisher, publication_date, complete }: Capture): string {
  const fields = { URL: url, Title: title, Publisher: publisher, Published: publication_date };
  const lines = Object.entries(fields).map(([name, value]) => `${`${name}:`.padEnd(11)}${value ?? '(not stated)'}`);
  if (!complete) lines.push('This is only a part of the source.');
  return `${lines.join('\n')}\n\n${text.trimEnd().replace(/\r\n?/g, '\n')}\n`;
}

export async function runRead(sources: string[], flags: ReadFlags): Promise<void> {
  const resolver = await createSourceResolver(await sourceOptions(flags));
  const entries: Entry[] = [];
  try {
    // In batches, so that a long list opens few files at a time.
    for (let at = 0; at < sources.length; at += 32) {
      const batch = sources.slice(at, at + 32);
      entries.push(...(await Promise.all(batch.map((source) => read(source, resolver, Boolean(flags.sources))))));
    }
  } finally {
    await resolver.close();
  }
  if (flags.json) printJson(entries.map((entry) => toJson(entry, flags.regions)));
  else {
    for (const [index, entry] of entries.entries()) {
      if (!('error' in entry)) process.stdout.write(`${index > 0 ? '\n' : ''}${printable(describe(entry))}`);
      else
        process.stderr.write(
          printable(`citewire: ${entry.url.startsWith('file:') ? '' : `Cannot read ${entry.url}. `}${entry.error}\n`),
        );
    }
  }
  if (entries.some((entry) => 'error' in entry)) process.exitCode = 2;
}
