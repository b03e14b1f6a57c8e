import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { CitewireError, messageOf } from '../../contract/errors.js';
import { listSourceFiles, readSourceFile } from '../../sources/index.js';
import { version } from '../version.js';
import {
  discardIndexFile,
  type FileEntry,
  type FileRow,
  type Hit,
  type IndexFile,
  isDamaged,
  isLocked,
  openIndexFile,
} from './index-file.js';
import { type Part, partsOf } from './passages.js';
import { termsOf } from './terms.js';

/** Raise this when the tables, terms or passages change. A new release re-reads too, since its readers may differ. */
export const FORMAT = 1;
/** A read can fail for a passing reason, such as a busy machine, so a failure is remembered only this long. */
const RETRY_AFTER_MS = 10 * 60_000;
const LOCK_WAIT_MS = 60_000;
const BATCH_FILES = 100;
const BATCH_CHARACTERS = 2_000_000;
const MAX_QUERY_TERMS = 64;

export interface DocsIndexOptions {
  /** A folder, or one file. */
  folder: string;
  /** Where indexes are kept. */
  indexFolder: string;
  onProgress?: (progress: { done: number; total: number }) => void;
}

/** A file or a server that could not be searched. */
export interface Unreadable {
  source: string;
  reason: string;
}

export interface IndexStatus {
  /** How many files can be searched. */
  documents: number;
  /** How many files were new or changed. */
  read: number;
  unreadable: Unreadable[];
}

/** The change time moves on every write, even one that keeps the size and puts the modification time back. */
function stampOf(path: string): string {
  try {
    const { size, mtimeMs, ctimeMs, ino } = statSync(path);
    // Where the clock counts whole seconds, a second write may follow within the same tick.
    const unsettled = ctimeMs % 1000 === 0 && Math.abs(Date.now() - ctimeMs) < 2000;
    return `${size} ${mtimeMs} ${ctimeMs} ${ino}${unsettled ? ` ${Math.random()}` : ''}`;
  } catch {
    return 'missing';
  }
}

async function openWhenFree(path: string): Promise<IndexFile> {
  for (const deadline = Date.now() + LOCK_WAIT_MS; ; await sleep(20)) {
    try {
      return openIndexFile(path);
    } catch (error) {
      if (!isLocked(error) || Date.now() > deadline) throw error;
    }
  }
}

/** A search index over a folder. It is a cache: every search first brings it up to date with the files. */
export class DocsIndex {
  readonly folder: string;
  readonly #path: string;
  readonly #onProgress: DocsIndexOptions['onProgress'];
  readonly #inTurn = pLimit(1);
  #file: IndexFile | undefined;

  constructor({ folder, indexFolder, onProgress }: DocsIndexOptions) {
    this.folder = resolve(folder);
    if (!statSync(this.folder, { throwIfNoEntry: false })) {
      throw new CitewireError('invalid_option', `There is no folder or file at ${this.folder}.`);
    }
    const name = createHash('sha256').update(this.folder).digest('hex').slice(0, 16);
    this.#path = join(indexFolder, `${name}-${FORMAT}.db`);
    this.#onProgress = onProgress;
  }

  refresh(signal?: AbortSignal): Promise<IndexStatus> {
    return this.#use((file) => this.#refresh(file, signal));
  }

  /** The passages that best match a query, the best first. */
  search(query: string, limit: number, signal?: AbortSignal): Promise<IndexStatus & { hits: Hit[] }> {
    return this.#use(async (file) => {
      const status = await this.#refresh(file, signal);
      const terms = [...new Set(termsOf(query))].slice(0, MAX_QUERY_TERMS);
      return { ...status, hits: file.search(terms, limit) };
    });
  }

  /** A document by the id that a search gave. An id is a key in the index, never a path to open. */
  fetch(id: string, signal?: AbortSignal): Promise<Part | undefined> {
    return this.#use(async (file) => {
      let row = file.part(id);
      if (!row || row.stamp !== this.#stamp(row.name)) {
        await this.#refresh(file, signal);
        row = file.part(id);
      }
      return row && (JSON.parse(row.document) as Part);
    });
  }

  close(): Promise<void> {
    return this.#inTurn(() => this.#release());
  }

  #release(): void {
    this.#file?.close();
    this.#file = undefined;
  }

  #use<T>(work: (file: IndexFile) => Promise<T>): Promise<T> {
    const attempt = async () => {
      this.#file ??= await openWhenFree(this.#path);
      return work(this.#file);
    };
    return this.#inTurn(async () => {
      try {
        return await attempt();
      } catch (error) {
        if (!isDamaged(error)) throw error;
        this.#release();
        discardIndexFile(this.#path);
        return attempt();
      }
    });
  }

  #stamp(name: string): string {
    return `${version} ${stampOf(join(this.folder, name))}`;
  }

  async #refresh(file: IndexFile, signal?: AbortSignal): Promise<IndexStatus> {
    const unlisted: Unreadable[] = [];
    const onUnreadable = (source: string, reason: string) => unlisted.push({ source, reason });
    const paths = statSync(this.folder).isDirectory()
      ? await listSourceFiles(this.folder, { onUnreadable })
      : [this.folder];
    if (paths.length === 0) onUnreadable(this.folder, 'It has no documents of a kind that can be read.');
    const names = new Set(paths.map((path) => relative(this.folder, path).replaceAll(sep, '/')));
    const rows = new Map<string, Omit<FileRow, 'name'>>(file.files().map((row) => [row.name, row]));
    const gone = [...rows.keys()].filter((name) => !names.has(name));
    if (gone.length > 0) file.write([], gone);

    const changed = [...names].filter((name) => {
      const row = rows.get(name);
      return row?.stamp !== this.#stamp(name) || (row.error !== null && Date.now() - row.read_at > RETRY_AFTER_MS);
    });
    let batch: FileEntry[] = [];
    let characters = 0;
    for (const [at, name] of changed.entries()) {
      signal?.throwIfAborted();
      const entry = await this.#read(name);
      rows.set(name, { stamp: entry.stamp, error: entry.error, read_at: entry.read_at });
      batch.push(entry);
      for (const { part } of entry.parts) characters += part.text.length;
      if (batch.length >= BATCH_FILES || characters >= BATCH_CHARACTERS || at === changed.length - 1) {
        file.write(batch);
        batch = [];
        characters = 0;
        await breathe();
      }
      this.#onProgress?.({ done: at + 1, total: changed.length });
    }

    const unreadable = [...names].flatMap((name) => {
      const reason = rows.get(name)?.error;
      return reason ? [{ source: join(this.folder, name), reason }] : [];
    });
    return {
      documents: names.size - unreadable.length,
      read: changed.length,
      unreadable: [...unlisted, ...unreadable],
    };
  }

  async #read(name: string): Promise<FileEntry> {
    // Stamped before reading: a write in between then shows as a change.
    const row = { name, stamp: this.#stamp(name), read_at: Date.now() };
    try {
      const capture = await readSourceFile(join(this.folder, name));
      const title = termsOf(`${capture.title ?? ''} ${name.replace(/\.\w+$/, '')}`.slice(0, 1000));
      const parts = partsOf(capture).map(({ part, passages }, at) => ({
        // No file name holds a doubled slash, so a later part's id is never another file's.
        key: at === 0 ? name || '.' : `${name}//${at + 1}`,
        part,
        passages: passages.map(({ start, end, context }) => ({
          start,
          end,
          context: [...new Set([...title, ...termsOf(context)])].join(' '),
          body: termsOf(part.text.slice(start, end)).join(' '),
        })),
      }));
      return { ...row, error: null, parts };
    } catch (error) {
      return { ...row, error: messageOf(error), parts: [] };
    }
  }
}
