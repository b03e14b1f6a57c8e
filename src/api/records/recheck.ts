import { CitewireError } from '../../contract/errors.js';
import type { AnswerRecord, Bundle } from '../../custody/bundle.js';
import { createSourceResolver, type SourceOptions } from '../../sources/resolver.js';
import type { Sql } from '../../store/index.js';
import { blobsOf, type RecheckRow, type RecordRow, rechecksOf, recordsByReceipt } from '../../store/records/reads.js';
import type { Owner } from '../../store/records/schema.js';
import { claimForRecheck, writeRechecks } from '../../store/records/writes.js';
import { auditBundle } from '../../verify/audit.js';
import { recheckSources, type SourceRecheck } from '../../verify/audit-recheck.js';
import { withoutUndelivered } from './delivery.js';
import type { Records } from './records.js';
import { keptIn, sourceDigest } from './stored.js';

export type { SourceRecheck };

export interface RecheckOptions extends SourceOptions {
  signal?: AbortSignal;
}

export interface Recheck {
  task_id: string;
  checked_at: string;
  /** How many sources have each status. */
  summary: Record<SourceRecheck['status'], number>;
  /** Each source in which a quote was found at the time. */
  sources: SourceRecheck[];
}

type Check = (record: AnswerRecord) => Promise<Recheck>;

/** The sources of a batch are in memory together. */
const BATCH = 50;

function recheckOf(task_id: string, at: number, sources: SourceRecheck[]): Recheck {
  const summary = { unchanged: 0, changed_quote_intact: 0, changed_quote_gone: 0, unavailable: 0 };
  for (const { status } of sources) summary[status]++;
  return { task_id, checked_at: new Date(at).toISOString(), summary, sources };
}

/** Runs `work` with a resolver that reads each source once, however many answers cite it. */
async function withSources<T>(options: RecheckOptions, work: (check: Check) => Promise<T>): Promise<T> {
  const resolver = await createSourceResolver(options);
  const lookups = new Map<string, ReturnType<typeof resolver.resolve>>();
  const resolve: typeof resolver.resolve = (citation, call) => {
    return lookups.getOrInsertComputed(citation.url, () => resolver.resolve(citation, call));
  };
  const check: Check = async (record) =>
    recheckOf(record.task_id, Date.now(), await recheckSources(record, { resolve }, options.signal));
  return work(check).finally(() => resolver.close());
}

/** Compares a bundle with its sources as they are now. Files are read only inside `sources`. Nothing is stored. */
export async function recheck(bundle: Bundle, options: RecheckOptions = {}): Promise<Recheck> {
  const [problem] = (await auditBundle(bundle, () => false)).problems;
  if (problem) throw new CitewireError('invalid_input', `The bundle is not intact. ${problem.message}`);
  return withSources(options, (check) => check(bundle));
}

/** A row for each source, so that one can be erased alone. */
function rowsOf({ task_id, checked_at, sources }: Recheck, { tenant = '', caller = '' }: Partial<Owner>): RecheckRow[] {
  const head = { id: crypto.randomUUID(), tenant, caller, taskId: task_id, checkedAt: Date.parse(checked_at) };
  return sources.map((source) => ({ ...head, source: sourceDigest(source.url), body: JSON.stringify(source) }));
}

async function recheckRow({ database }: Records, row: RecordRow, check: Check): Promise<Recheck> {
  const result = await check(keptIn(row, await blobsOf(database, row.receipt)).record);
  await database.exclusively(async (sql) => {
    // A result holds quotes, which must not come back if they were erased meanwhile.
    const [now] = await recordsByReceipt(sql, [row.receipt]);
    if (now?.body === row.body) await writeRechecks(sql, rowsOf(result, row));
  });
  return result;
}

export async function recheckAndStore(
  records: Records,
  subject: string | Bundle,
  options: RecheckOptions & Partial<Owner>,
): Promise<Recheck> {
  if (typeof subject === 'string') {
    const row = await records.find(subject, options);
    return withSources(options, (check) => recheckRow(records, row, check));
  }
  const result = await recheck(subject, options);
  await records.database.transaction((sql) => writeRechecks(sql, rowsOf(result, options)));
  return result;
}

/** Rechecks a batch of the answers that have gone unchecked for `days`. */
export async function recheckDue(
  records: Records,
  days: number,
  options: RecheckOptions & { tenants?: ReadonlyMap<string, SourceOptions> },
): Promise<void> {
  const { database } = records;
  const now = Date.now();
  const due = await database.transaction((sql) =>
    claimForRecheck(sql, Math.floor(now - days * 86_400_000), now, BATCH),
  );
  if (due.length === 0) return;
  const rows = await withoutUndelivered(records.store, await recordsByReceipt(database, due));
  const { signal, offline, proxy } = options;
  for (const tenant of new Set(rows.map((row) => row.tenant))) {
    // The default tenant's folders and private origins are not another's.
    const own = tenant ? { ...(options.tenants?.get(tenant) ?? { offline, proxy }), signal } : options;
    await withSources(own, async (check) => {
      for (const row of rows) if (row.tenant === tenant) await recheckRow(records, row, check);
    }).catch((error) => {
      if (!signal?.aborted) throw error;
    });
  }
}

export async function storedRechecks(sql: Sql, taskId: string, owner: Partial<Owner>): Promise<Recheck[]> {
  const runs = new Map<string, { at: number; sources: SourceRecheck[] }>();
  for (const { id, checkedAt, body } of await rechecksOf(sql, taskId, owner)) {
    const run = runs.get(id) ?? { at: checkedAt, sources: [] };
    run.sources.push(JSON.parse(body));
    runs.set(id, run);
  }
  return Array.from(runs.values(), ({ at, sources }) => recheckOf(taskId, at, sources));
}
