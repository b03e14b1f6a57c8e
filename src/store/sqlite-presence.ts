import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { isBusy } from './sqlite-connection.js';

/** A younger file may belong to a host that has made it and is about to lock it. */
const SWEEP_AFTER_MS = 60_000;

/**
 * Tells the live hosts of one SQLite file from the dead. Each holds a lock on an empty file of its own, which the
 * operating system releases when the process ends, and only then. A lease would take a host that is merely busy or
 * suspended for dead, and a process id means nothing in another container.
 */
export class Presence {
  readonly writer = randomUUID();
  readonly #lock: Sqlite.Database;

  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const writer of readdirSync(folder)) {
      const madeAt = statSync(join(folder, writer), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - madeAt > SWEEP_AFTER_MS && !this.isAlive(writer)) rmSync(join(folder, writer), { force: true });
    }
    this.#lock = new Sqlite(join(folder, this.writer));
    this.#lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  }

  isAlive(writer: string): boolean {
    const file = join(this.folder, writer);
    let probe: Sqlite.Database | undefined;
    try {
      probe = new Sqlite(file, { readonly: true, timeout: 0 });
      probe.pragma('schema_version');
      return false;
    } catch (error) {
      // A file that is there and cannot be examined proves no death.
      return isBusy(error) || existsSync(file);
    } finally {
      probe?.close();
    }
  }

  leave(): void {
    this.#lock.close();
    rmSync(join(this.folder, this.writer), { force: true });
  }
}
