import { dirname } from 'node:path';
import * as z from 'zod';
import { CitewireError, messageOf } from '../../contract/errors.js';
import { type CapturePart, vouchFor } from '../../custody/capture-part.js';
import { parseSourceList, type SourceEntry } from '../../sources/source-list.js';
import { loadEntry } from '../../sources/supplied.js';
import { instantOf } from '../../verify/dates.js';
import { printJson } from '../io.js';
import { withKeyring } from '../keys/with-keyring.js';
import { readInput } from '../read-input.js';

const isoSchema = z.union([z.iso.date(), z.iso.datetime({ offset: true })]);

/** Receivers would read a time such as Python's `2026-11-01 08:00:00` each in their own zone, and no envelope may copy it. */
function withPortableTime(entry: SourceEntry): SourceEntry {
  const { retrieved_at } = entry;
  if (retrieved_at === undefined || isoSchema.safeParse(retrieved_at).success) return entry;
  const instant = instantOf(retrieved_at.replace(/ (?=[\d:.]+$)/, 'T'));
  return { ...entry, retrieved_at: new Date(instant).toISOString() };
}

export async function runCapture(file: string, { json, db }: { json?: boolean; db?: string }): Promise<void> {
  const name = file === '-' ? 'standard input' : file;
  const entries = parseSourceList(await readInput(file), name, dirname(file));
  if (entries.length === 0) throw new CitewireError('invalid_input', `There is nothing to sign in ${name}.`);
  const signer = await withKeyring(db, (keyring) => keyring.signer());
  // Nothing is printed until all is signed, so that the nth line out is always the nth source in.
  const parts: CapturePart[] = [];
  for (const [index, entry] of entries.entries()) {
    try {
      parts.push(await vouchFor(await loadEntry(withPortableTime(entry)), signer));
    } catch (cause) {
      const message = `Cannot sign source ${index + 1} of ${name}, ${entry.url}. ${cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause)}`;
      throw new CitewireError('invalid_input', message, { cause });
    }
  }
  if (json) printJson(parts);
  else for (const part of parts) process.stdout.write(`${JSON.stringify(part)}\n`);
}
