import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import type { Part } from './passages.js';

const SCHEMA = `
  create table if not exists files (
    name text primary key, stamp text not null, error text, read_at integer not null
  ) without rowid;
  create table if not exists parts (
    id integer primary key, key text not null unique, file text not null, document text not null
  );
  create index if not exists parts_of_file on parts (file);
  create table if not exists passages (
    id integer primary key, part integer not null, start integer not null, stop integer not null
  );
  create index if not exists passages_of_part on passages (part);
  create virtual table if not exists terms using fts5 (
    context, body, content = '', contentless_delete = 1, tokenize = 'ascii'
  );`;

export interface FileRow {
  name: string;
  /** Changes whenever the file does. */
  stamp: string;
  error: string | null;
  read_at: number;
}

export interface FileEntry extends FileRow {
  parts: { key: string; part: Part; passages: { start: number; end: number; context: string; body: string }[] }[];
}

export interface Hit extends Pick<Part, 'url' | 'title' | 'text'> {
  id: string;
  /** Where the passage starts in the text that `fetch` returns. */
  start: number;
  score: number;
}

/** Folders hold copies of files. A search looks this many times further down, so that they crowd nothing out. */
const MOST_COPIES = 10;

interface PassageRow {
  key: string;
  start: number;
  end: number;
  score: number;
}

/** Opens the SQLite file of an index. Each write is one transaction, so any number of processes may share it. */
export function openIndexFile(path: string) {
  // An index holds the documents' text, so only its owner may enter the folder, and Git must pass it over.
  if (mkdirSync(dirname(path), { recursive: true, mode: 0o700 }))
    writeFileSync(join(dirname(path), '.gitignore'), '*\n');
  const db = new Database(path, { timeout: 60_000 });
  try {
    db.pragma('journal_mode = wal');
    db.pragma('synchronous = normal');
    if (!db.prepare("select 1 from sqlite_master where name = 'terms'").get()) {
      db.transaction(() => db.exec(SCHEMA)).immediate();
    }
  } catch (error) {
    db.close();
    throw error;
  }
  const partsOfFile = 'select id from parts where file = ?';
  const removals = [
    `delete from terms where rowid in (select id from passages where part in (${partsOfFile}))`,
    `delete from passages where part in (${partsOfFile})`,
    'delete from parts where file = ?',
    'delete from files where name = ?',
  ].map((sql) => db.prepare(sql));
  const file = db.prepare<[string], FileRow>('select * from files where name = ?');
  const addFile = db.prepare('insert into files values (?, ?, ?, ?)');
  const addPart = db.prepare('insert into parts (key, file, document) values (?, ?, ?)');
  const addPassage = db.prepare('insert into passages (part, start, stop) values (?, ?, ?)');
  const addTerms = db.prepare('insert into terms (rowid, context, body) values (?, ?, ?)');
  const files = db.prepare<[], FileRow>('select * from files');
  const part = db.prepare<[string], { document: string; name: string; stamp: string }>(
    'select document, name, stamp from parts join files on name = file where key = ?',
  );
  const search = db.prepare<[string, number], PassageRow>(`
    with best as materialized (select rowid, bm25(terms) as rank from terms where terms match ? order by 2 limit ?)
    select key, start, stop as "end", -rank as score
    from best join passages on passages.id = best.rowid join parts on parts.id = part order by rank, key, start`);

  const write = db.transaction((entries: FileEntry[], gone: string[]) => {
    for (const name of [...gone, ...entries.map((entry) => entry.name)]) {
      if (file.get(name)) for (const removal of removals) removal.run(name);
    }
    for (const { name, stamp, error, read_at, parts } of entries) {
      addFile.run(name, stamp, error, read_at);
      for (const { key, part, passages } of parts) {
        const partId = addPart.run(key, name, JSON.stringify(part)).lastInsertRowid;
        for (const { start, end, context, body } of passages) {
          addTerms.run(addPassage.run(partId, start, end).lastInsertRowid, context, body);
        }
      }
    }
  });

  const read = db.transaction((terms: string[], limit: number) => {
    const parts = new Map<string, Part>();
    const hits = new Map<string, Hit>();
    const query = terms.map((term) => `"${term}"`).join(' OR ');
    for (const { key, start, end, score } of search.all(query, limit * MOST_COPIES)) {
      if (hits.size === limit) break;
      const found = parts.get(key) ?? (JSON.parse(part.get(key)?.document as string) as Part);
      parts.set(key, found);
      const text = found.text.slice(start, end);
      if (!hits.has(text)) hits.set(text, { id: key, title: found.title, url: found.url, text, start, score });
    }
    return [...hits.values()];
  });

  return {
    files: () => files.all(),
    part: (key: string) => part.get(key),
    /** The passages that best match any of the terms, by BM25. */
    search: (terms: string[], limit: number): Hit[] => (terms.length > 0 ? read(terms, limit) : []),
    write: (entries: FileEntry[], gone: string[] = []) => write.immediate(entries, gone),
    /** Removes the files with a matching URL, and every trace of earlier text from the disk. */
    forget(matches: (url: string) => boolean): number {
      const parts = db.prepare<[], { file: string; url: string }>("select file, document ->> 'url' as url from parts");
      const gone = new Set(parts.all().flatMap(({ file, url }) => (matches(url) ? file : [])));
      write.immediate([], [...gone]);
      db.exec("insert into terms (terms) values ('optimize'); vacuum; pragma wal_checkpoint(truncate)");
      return gone.size;
    },
    close: () => void db.close(),
  };
}

export type IndexFile = ReturnType<typeof openIndexFile>;

/** SQLite waits for most locks by itself, but not when two processes turn a new file to WAL mode at once. */
export function isLocked(error: unknown): boolean {
  return error instanceof Database.SqliteError && error.code.startsWith('SQLITE_BUSY');
}

export function isDamaged(error: unknown): boolean {
  return error instanceof Database.SqliteError && /^SQLITE_(?:CORRUPT|NOTADB)/.test(error.code);
}

export function discardIndexFile(path: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
}
