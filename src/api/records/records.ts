import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { CitewireError } from '../../contract/errors.js';
import type { Emission } from '../../contract/hop.js';
import type { ClaimReport } from '../../contract/report.js';
import { sourceKey } from '../../contract/url.js';
import { type Bundle, sealBundle } from '../../custody/bundle.js';
import { captureDigest, vouchFor } from '../../custody/capture-part.js';
import { openReceipt } from '../../custody/receipt.js';
import type { Database, Store } from '../../store/index.js';
import { keyRow } from '../../store/records/keys.js';
import {
  blobsOf,
  type RecordRow,
  receiptsOn,
  recordsByReceipt,
  recordsNamed,
  tombstonesOf,
} from '../../store/records/reads.js';
import { migrateRecords, type Owner } from '../../store/records/schema.js';
import { type NewRecord, removeExpired, writeRecords } from '../../store/records/writes.js';
import { type ManagedKeyring, openKeyring } from '../keyring.js';
import { stateFolder } from '../state-folder.js';
import type { EraseOptions, EraseTarget, Erasure } from './erase.js';
import type { KeyState } from './key-files.js';
import type { Recheck, RecheckOptions } from './recheck.js';
import { type ReferenceOptions, References } from './references.js';
import { bodyOf, keptIn, keptOf, namesOf, rowOf, sourceDigest } from './stored.js';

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

/** A signed answer that rests on a source. */
export interface AnswerOnSource extends Owner {
  task_id: string;
  message_id?: string;
  receipt: string;
  agent?: string;
  signed_at: string;
  /** Those of its claims that cite the source. */
  claims: Pick<ClaimReport, 'claim' | 'verdict'>[];
}

/** Every signed answer of an installation. A call that names no tenant and caller is the operator's, and sees all. */
export class Records {
  readonly database: Database;
  readonly references: References;
  private group: { records: NewRecord[]; written: Promise<void> } | undefined;

  constructor(
    readonly store: Store,
    readonly keyring: ManagedKeyring,
    private readonly options: RecordsOptions,
  ) {
    this.database = store.database;
    this.references = new References(this.database, options);
  }

  /** Stores a signed answer, and resolves once it is on disk. Answers of one moment share a commit. */
  async keep(emission: Emission, { tenant, caller }: Owner = ANONYMOUS): Promise<void> {
    const signedAt = Date.parse(emission.report.custody?.hops.at(-1)?.signed_at ?? '') || Date.now();
    const row = rowOf(keptOf(emission), { receipt: emission.receipt, tenant, caller, signedAt });
    if (!this.group) {
      const records: NewRecord[] = [];
      const written = nextTurn().then(() => {
        this.group = undefined;
        return this.database.transaction((sql) => writeRecords(sql, records));
      });
      this.group = { records, written };
    }
    this.group.records.push(row);
    return this.group.written;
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

  /** The answers that rest on a source, the latest first. */
  async answers(
    url: string,
    { limit = 100, ...owner }: Partial<Owner> & { limit?: number } = {},
  ): Promise<AnswerOnSource[]> {
    const answers: AnswerOnSource[] = [];
    for (const id of await receiptsOn(this.database, sourceDigest(url), owner, limit)) {
      for (const row of await recordsByReceipt(this.database, [id])) {
        const { record, withheld } = bodyOf(row);
        const names = [...record.captures, ...withheld].map(({ capture }) => namesOf(capture).map(sourceKey));
        const keys = new Set([sourceKey(url), ...names.filter((each) => each.includes(sourceKey(url))).flat()]);
        const citing = record.report.claims.filter(({ sources }) =>
          sources.some((source) => keys.has(sourceKey(source.url))),
        );
        answers.push({
          task_id: row.taskId,
          message_id: record.message_id,
          receipt: row.receipt,
          agent: record.report.custody?.hops.at(-1)?.agent,
          signed_at: new Date(row.signedAt).toISOString(),
          tenant: row.tenant,
          caller: row.caller,
          claims: citing.map(({ claim, verdict }) => ({ claim, verdict })),
        });
      }
    }
    return answers;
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
   * The records of a task, a message or a receipt, the latest first, and those that the task's log holds before all others:
   * a host that has lost a task to another may still sign an answer, which then reaches nobody.
   */
  async named(id: string, owner: Partial<Owner>): Promise<RecordRow[]> {
    const rows = await recordsNamed(this.database, id.trim(), owner);
    if (rows.length < 2) return rows;
    const tasks = await this.store.tasksOfAnyScope([...new Set(rows.map(({ taskId }) => taskId))]);
    const lines = (await this.store.logs(tasks)).flat();
    const delivered = new Set(
      rows.filter((row) => {
        const receipt = bodyOf(row).record.receipts.at(-1);
        return receipt && lines.some((line) => line.includes(receipt));
      }),
    );
    return [...new Set([...delivered, ...rows])];
  }

  /** Another owner's record looks like one that does not exist. */
  async find(id: string, owner: Partial<Owner>): Promise<RecordRow> {
    const [row, ...earlier] = await this.named(id, owner);
    if (!row) throw new CitewireError('invalid_input', `There is no signed answer of a task ${id} in this database.`);
    if (earlier.some(({ tenant, caller }) => tenant !== row.tenant || caller !== row.caller)) {
      throw new CitewireError('invalid_input', `Several callers have a task ${id}. Name the tenant and the caller.`);
    }
    return row;
  }

  async close(): Promise<void> {
    await this.group?.written.catch(() => {});
    await this.references.close();
    if (this.options.db !== this.store) await this.store.close();
  }
}

export async function openRecords(options: RecordsOptions = {}): Promise<Records> {
  const { db = process.env.CITEWIRE_DB || join(stateFolder(), 'tasks.db') } = options;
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
