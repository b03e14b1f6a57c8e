import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Database } from './database.js';
import { Connection } from './sqlite-connection.js';
import { Presence } from './sqlite-presence.js';
import { CommitThread } from './sqlite-thread.js';
import type { Append } from './types.js';
import { writeAppends } from './writes.js';

/** A host that answers one question and exits makes fewer appends than this, and never pays for starting a thread. */
const APPENDS_BEFORE_THREAD = 64;

/** Opens a SQLite file, which any number of processes on this machine may share, and makes it if it is missing. */
export async function openSqlite(path: string): Promise<Database> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Tasks hold what users sent, so the file is its owner's alone. SQLite gives its side files the same mode.
  if (!existsSync(path)) writeFileSync(path, '', { flag: 'a', mode: 0o600 });
  const file = realpathSync(path);

  const writing = await Connection.forWriting(file);
  // Reads have their own connection, so that they never see a transaction that is still open.
  const reading = Connection.forReading(file);
  const presence = new Presence(`${file}-hosts`);
  const listeners: (() => void)[] = [];
  let last: Promise<unknown> = Promise.resolve();
  /** The end of the latest work on this thread's connection. */
  let lastHere = last;
  let appended = 0;
  let thread: CommitThread | undefined;

  function onChange(): void {
    for (const listener of listeners) listener();
  }

  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = last.then(work);
    last = result.catch(() => {});
    lastHere = last;
    return result;
  }

  /** The thread keeps its own work in order, so its groups wait only for work here. */
  function onThread(to: CommitThread, appends: readonly Append[]): Promise<boolean[]> {
    const result = lastHere.then(() => to.write(appends));
    last = result.catch(() => {});
    return result;
  }

  const transaction: Database['transaction'] = (work) => inTurn(() => writing.transaction(work));
  // The connection that commits is the one to look for changes, since it alone does not take its own for news.
  const onReady = (isReady: boolean) => writing.onChange(isReady ? undefined : onChange);
  onReady(false);

  return {
    writer: presence.writer,
    query: (sql, parameters) => reading.query(sql, parameters),
    transaction,
    exclusively: transaction,
    writeAppends(appends) {
      appended += appends.length;
      if (appended >= APPENDS_BEFORE_THREAD) thread ??= new CommitThread(file, { onReady, onChange });
      // An attachment is a function, which cannot be sent to another thread.
      const canSend = appends.every(({ message }) => !message?.attachment);
      if (canSend && thread?.isReady) return onThread(thread, appends);
      return transaction((sql) => writeAppends(sql, appends));
    },
    joinsGroups: () => thread?.isReady ?? false,
    scrub: () => inTurn(() => writing.scrub()),
    isAlive: async (writer) => writer === presence.writer || presence.isAlive(writer),
    onChange: (listener) => void listeners.push(listener),
    async close() {
      await last;
      await thread?.close();
      reading.close();
      writing.close();
      presence.leave();
    },
  };
}
