import { CitewireError } from '../../contract/errors.js';
import type { Emission } from '../../contract/hop.js';
import { type Bundle, sealBundle } from '../../custody/bundle.js';
import { captureDigest, vouchFor } from '../../custody/capture-part.js';
import { openReceipt } from '../../custody/receipt.js';
import { Groups } from '../../store/groups.js';
import type { Database, Store } from '../../store/index.js';
import { keyRow } from '../../store/records/keys.js';
import { blobsOf, type RecordRow, recordsNamed, tombstonesOf } from '../../store/records/reads.js';
import { migrateRecords, type Owner } from '../../store/records/schema.js';
import { type NewRecord, removeExpired, writeRecords } from '../../store/records/writes.js';
import { type ManagedKeyring, openKeyring } from '../keyring.js';
import { defaultDatabase } from '../state-folder.js';
import { type AnswerOnSource, answersOn } from './answers.js';
import { deliveriesOf } from './delivery.js';
import type { EraseOptions, EraseTarget, Erasure } from './erase.js';
import type { KeyState } from './key-files.js';
import type { Recheck, RecheckOptions } from './recheck.js';
import { type ReferenceOptions, References } from './references.js';
import { keptIn, rowOfAnswer } from './stored.js';

export const ANONYMOUS: Owner = { tenant: '', caller: '' };

export interface RecordsOptions extends ReferenceOptions {
  /** A database's location, or a store that is open already and stays so. Default: that of `citewire serve`. */
  db?: string | Store;
  /** Default: the keys in the state folder, or on PostgreSQL those in the database. */
  keyring?: ManagedKeyring;
}

export interface ExportOptions extends Partial<Owner> {
  /** Add the whole text of private sources, of which by default only the cited passages leave. */
  full?: boolean;
}

/** Every signed answer of an installation. A call that names no tenant and caller is the operator's, and sees all. */
export class Records {
  readonly database: Database;
  readonly references: References;
  private readonly commits = new Groups<NewRecord, void>(async (records) => {
    await this.database.transaction((sql) => writeRecords(sql, records));
    return [];
  });

  constructor(
    readonly store: Store,
    readonly keyring: ManagedKeyring,
    private readonly options: RecordsOptions,
  ) {
    this.database = store.database;
    this.references = new References(this.database, options);
  }

  /** Stores a signed answer, and resolves once it is on disk. Answers of one moment share a commit. */
  async keep(emission: Emission, owner: Owner = ANONYMOUS): Promise<void> {
    await this.commits.add(rowOfAnswer(emission, owner));
  }

  /** Stores an answer that came after its task had ended, and so reached nobody. */
  async keepLost(emission: Emission, owner: Owner): Promise<void> {
    await this.commits.add(rowOfAnswer(emission, owner, true));
  }

  /** The bundle of a task's latest answer, or of the answer with this message id or receipt. */
  async export(id: string, { full, ...owner }: ExportOptions = {}): Promise<Bundle> {
    const row = await this.find(id, owner);
    const { record, withheld } = keptIn(row, await blobsOf(this.database, row.receipt));
    const signer = await this.keyring.signer();
    // No receipt names a capture that did not travel, so each gets a voucher.
    const whole = (full ? withheld : []).map(({ capture, text = '' }) => vouchFor({ ...capture, text }, signer));
    return sealBundle({ ...record, captures: [...(await Promise.all(whole)), ...record.captures] }, signer);
  }

  /** The answers that rest on a source, the latest first. One that was signed and never delivered is left out. */
  answers(url: string, { limit = 100, ...owner }: Partial<Owner> & { limit?: number } = {}): Promise<AnswerOnSource[]> {
    return answersOn(this.store, url, owner, limit);
  }

  /** The URLs of the sources that this installation read itself for a task's answer, as against those that it was sent. */
  async sourcesRead(id: string, owner: Partial<Owner> = {}): Promise<string[]> {
    const [row] = await this.named(id, owner);
    if (!row) return [];
    const { captures, receipts } = keptIn(row, await blobsOf(this.database, row.receipt)).record;
    const own = new Set((await openReceipt(receipts.at(-1)))?.body.captures);
    return [...new Set(captures.filter((part) => own.has(captureDigest(part))).map(({ capture }) => capture.url))];
  }

  /** Compares a task's answer, or a bundle, with its sources as they are now, and stores the result beside it. */
  async recheck(subject: string | Bundle, options: RecheckOptions & Partial<Owner> = {}): Promise<Recheck> {
    return (await import('./recheck.js')).recheckAndStore(this, subject, options);
  }

  /** A task's stored rechecks, the earliest first. */
  async rechecks(taskId: string, owner: Partial<Owner> = {}): Promise<Recheck[]> {
    return (await import('./recheck.js')).storedRechecks(this.database, taskId, owner);
  }

  /** Removes a task's or a source's content from the database, and from the caches that `options` names. */
  async erase(target: EraseTarget, options: EraseOptions = {}): Promise<Erasure> {
    return (await import('./erase.js')).erase(this, target, options);
  }

  /** The signed tombstone of every erasure. */
  tombstones(owner: Partial<Owner> = {}): Promise<string[]> {
    return tombstonesOf(this.database, owner);
  }

  /** Deletes expired references, and the records older than `retentionDays` if that is given. */
  expire(retentionDays?: number): Promise<void> {
    const keepFrom = retentionDays && Math.floor(Date.now() - retentionDays * 86_400_000);
    return this.database.transaction((sql) => removeExpired(sql, Date.now(), keepFrom));
  }

  /**
   * The records of a task, a message or a receipt: those that the task's log holds, then the others, each the latest
   * first. An answer that never reached the log does not stand for its task, and is found only by its own ids.
   */
  async named(typed: string, owner: Partial<Owner>): Promise<RecordRow[]> {
    const id = typed.trim();
    const rows = await recordsNamed(this.database, id, owner);
    const deliveries = await deliveriesOf(this.store, rows);
    const delivered = rows.filter(({ receipt }) => deliveries.get(receipt) === 'delivered');
    const standing = rows.filter(({ receipt, taskId }) => taskId !== id || deliveries.get(receipt) !== 'lost');
    return [...new Set([...delivered, ...standing])];
  }

  /** Another owner's record looks like one that does not exist. */
  async find(id: string, owner: Partial<Owner>): Promise<RecordRow> {
    const [row, ...earlier] = await this.named(id, owner);
    if (!row) {
      const [lost] = await recordsNamed(this.database, id.trim(), owner);
      const message = lost
        ? `Task ${id} ended before its signed answer was delivered. To have that all the same, give its receipt, ${lost.receipt}.`
        : `There is no signed answer of a task ${id} in this database.`;
      throw new CitewireError('invalid_input', message);
    }
    if (earlier.some(({ tenant, caller }) => tenant !== row.tenant || caller !== row.caller)) {
      throw new CitewireError('invalid_input', `Several callers have a task ${id}. Name the tenant and the caller.`);
    }
    return row;
  }

  async close(): Promise<void> {
    await this.commits.done();
    await this.references.close();
    if (this.options.db !== this.store) await this.store.close();
  }
}

export async function openRecords(options: RecordsOptions = {}): Promise<Records> {
  const { db = defaultDatabase() } = options;
  const store = typeof db === 'string' ? await (await import('../../store/index.js')).openStore(db) : db;
  // Replicas on several machines have no folder in common, so their keys are in the database.
  const isShared = store.database.takeTurn !== undefined;
  const keyring =
    options.keyring ?? openKeyring(isShared ? keyRow<KeyState>(store.database, { entries: [] }) : undefined);
  const records = new Records(store, keyring, options);
  try {
    await migrateRecords(store.database);
    return records;
  } catch (error) {
    await records.close();
    throw error;
  }
}
