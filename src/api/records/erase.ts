import { CitewireError } from '../../contract/errors.js';
import { sourceKey } from '../../contract/url.js';
import { sha256 } from '../../custody/digest.js';
import type { Signer } from '../../custody/signature.js';
import { signTombstone, type TombstoneBody } from '../../custody/tombstone.js';
import { type Erased, redact } from '../../custody/tombstone-redaction.js';
import type { Sql } from '../../store/index.js';
import { blobsOf, type RecordRow, recordsByReceipt, recordsInBatches } from '../../store/records/reads.js';
import type { Owner } from '../../store/records/schema.js';
import {
  removeRecords,
  removeTraces,
  removeUnusedBlobs,
  replaceRecord,
  writeErasure,
} from '../../store/records/writes.js';
import { removeTasks } from '../../store/writes.js';
import { withoutUndelivered } from './delivery.js';
import { holdersOfSource, holdersOfTask, laterInContext } from './erase-search.js';
import { mayBePathOf, mentions } from './mentions.js';
import type { Records } from './records.js';
import { type Kept, keptIn, rowOf, sourceDigest, sourceNamesIn } from './stored.js';

export type EraseTarget = { task: string } | { source: string };

export interface EraseOptions extends Partial<Owner> {
  /** Stands in the tombstones, for every auditor to read. */
  reason?: string;
  /** Only say what would be erased. */
  dryRun?: boolean;
  /** Removes sources from caches outside the database, and returns how many it found. */
  forget?(matches: (url: string) => boolean): Promise<number>;
}

export interface Erasure {
  /** The tasks whose logs were deleted. */
  tasks: string[];
  /** The answers that lost content, with how many of their claims went and how many are left. */
  answers: { task_id: string; receipt: string; erased: number; kept: number }[];
  /** How many indexed documents, references, rechecks and undelivered answers went. */
  others: number;
  /** For a task: the later tasks of its conversation, which stay, and may repeat it. */
  later: string[];
  /** Null if nothing was found, or in a dry run. */
  tombstone: string | null;
}

/** Another source's own words may link to the erased one, and are not its content. */
const withoutExcerpts = (name: string, value: unknown) => (name === 'supporting_excerpt' ? undefined : value);

/** What a record loses with a source. */
function erasedWith(kept: Kept, sources: ReadonlySet<string>): Erased {
  const names = sourceNamesIn(kept);
  // An earlier hop's own words may repeat the source's.
  const isErased = (key: string) => key.startsWith('a2a:') || sources.has(key) || mayBePathOf(key, sources);
  return {
    capture: (url) => names.keysOf({ url }).some(isErased),
    claim: (entry, envelope) =>
      entry.sources.some((source) => sources.has(sourceKey(source.url)) || names.keysOf(source).some(isErased)) ||
      mentions(JSON.stringify([entry.claim, envelope], withoutExcerpts), sources),
  };
}

/** A record as the erasure leaves it, or undefined if it has nothing more to lose. */
async function erasedFrom(sql: Sql, row: RecordRow, sources: ReadonlySet<string> | 'all') {
  const before = keptIn(row, await blobsOf(sql, row.receipt));
  const erased = sources === 'all' ? sources : erasedWith(before, sources);
  const { redacted, claims } = redact(before.record, erased);
  const withheld = erased === 'all' ? [] : before.withheld.filter(({ capture }) => !erased.capture(capture.url));
  const kept: Kept = { record: redacted, withheld };
  if (JSON.stringify(kept) === JSON.stringify(before)) return undefined;
  // Rechecks of earlier releases are filed under the name that was cited.
  const citedAs = claims.flatMap((at) => before.record.report.claims[at]?.sources ?? []);
  const names = sourceNamesIn(before);
  const otherNames = citedAs.filter((source) => erased !== 'all' && names.readAs(source).some(erased.capture));
  return { kept, claims, otherNames: otherNames.map(({ url }) => url) };
}

/** The records of answers that reached nobody. Once their logs are gone, nothing would tell them from the others. */
async function lostAmong({ store, database }: Records, receipts: Iterable<string>): Promise<Set<string>> {
  const lost = new Set<string>();
  for await (const rows of recordsInBatches(database, [...receipts])) {
    const standing = new Set(await withoutUndelivered(store, rows));
    for (const row of rows) if (!standing.has(row)) lost.add(row.receipt);
  }
  return lost;
}

async function refuseIfRunning({ store, database }: Records, ids: string[]): Promise<void> {
  for (const { id, writer } of await store.tasksOfAnyScope(ids)) {
    // Its executor holds the content in memory, and would write it again.
    if (writer && (await database.isAlive(writer)))
      throw new CitewireError(
        'invalid_input',
        `Task ${id} holds this content and is still running. Cancel it, or wait.`,
      );
  }
}

export async function erase(records: Records, target: EraseTarget, options: EraseOptions): Promise<Erasure> {
  const { database } = records;
  const { reason, dryRun, forget, tenant, caller } = options;
  const owner = { tenant, caller };
  const isTask = 'task' in target;
  const name = (isTask ? target.task : target.source).trim();
  if (!name) throw new CitewireError('invalid_input', 'Name the task or the source to erase.');
  const holders = await (isTask ? holdersOfTask : holdersOfSource)(database, name, owner);
  const later = isTask ? await laterInContext(records.store, holders.logs) : [];
  const erasure: Erasure = { tasks: [...holders.logs], answers: [], others: 0, later, tombstone: null };
  const now = new Date();
  const erased = isTask ? { task: name } : { source: sourceDigest(name) };
  const body: TombstoneBody = { version: 1, signed_at: now.toISOString(), erased, reason };

  if (!dryRun) await refuseIfRunning(records, erasure.tasks);
  const lost = await lostAmong(records, holders.records);
  const traced = new Set(holders.sources);
  const eraseRecords = async (sql: Sql, signer?: Signer) => {
    // A transaction may be run again.
    erasure.answers = [];
    for (const receipt of holders.records) {
      const [row] = await recordsByReceipt(sql, [receipt]);
      const result = row && !lost.has(receipt) && (await erasedFrom(sql, row, isTask ? 'all' : holders.sources));
      if (!result) continue;
      const { kept, claims, otherNames } = result;
      for (const url of otherNames) traced.add(sourceKey(url));
      const left = kept.record.report.claims.filter(({ claim }) => claim !== '').length;
      erasure.answers.push({ task_id: row.taskId, receipt, erased: claims.length, kept: left });
      if (!signer) continue;
      kept.record.tombstones = [...kept.record.tombstones, await signTombstone(signer, { ...body, receipt, claims })];
      await replaceRecord(sql, rowOf(kept, row));
    }
  };
  if (dryRun) {
    await eraseRecords(database);
    return erasure;
  }

  const signer = await records.keyring.signer();
  // The caches go first: after a failure, the records still tell a second attempt which sources they were.
  const forgotten = holders.sources.size > 0 ? await forget?.((url) => holders.sources.has(sourceKey(url))) : 0;
  await database.exclusively(async (sql) => {
    await eraseRecords(sql, signer);
    await removeRecords(sql, [...lost]);
    await removeTasks(sql, erasure.tasks);
    const traces = await (isTask
      ? removeTraces(sql, 'task_id', new Set([name, ...holders.tasks]), owner)
      : removeTraces(sql, 'source', [...traced].map(sha256), owner));
    erasure.others = traces + lost.size + (forgotten ?? 0);
    await removeUnusedBlobs(sql);
    if (erasure.tasks.length + erasure.answers.length + erasure.others === 0) return;
    erasure.tombstone = await signTombstone(signer, body);
    await writeErasure(sql, sha256(erasure.tombstone), owner, now.getTime(), erasure.tombstone);
  });
  await database.scrub();
  return erasure;
}
