import { CitewireError } from '../../contract/errors.js';
import type { AnswerRecord, Bundle } from '../../custody/bundle.js';
import { createSourceResolver, type SourceOptions } from '../../sources/resolver.js';
import type { Sql } from '../../store/index.js';
import { blobsOf, rechecksOf } from '../../store/records/reads.js';
import type { Owner } from '../../store/records/schema.js';
import { writeRechecks } from '../../store/records/writes.js';
import { auditBundle } from '../../verify/audit.js';
import { recheckSources, type SourceRecheck } from '../../verify/audit-recheck.js';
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

function recheckOf(task_id: string, at: number, sources: SourceRecheck[]): Recheck {
  const summary = { unchanged: 0, changed_quote_intact: 0, changed_quote_gone: 0, unavailable: 0 };
  for (const { status } of sources) summary[status]++;
  return { task_id, checked_at: new Date(at).toISOString(), summary, sources };
}

async function recheckRecord(record: AnswerRecord, options: RecheckOptions): Promise<Recheck> {
  const resolver = await createSourceResolver(options);
  try {
    return recheckOf(record.task_id, Date.now(), await recheckSources(record, resolver, options.signal));
  } finally {
    await resolver.close();
  }
}

/** Compares a bundle with its sources as they are now. Files are read only inside `sources`. Nothing is stored. */
export async function recheck(bundle: Bundle, options: RecheckOptions = {}): Promise<Recheck> {
  const [problem] = (await auditBundle(bundle, () => false)).problems;
  if (problem) throw new CitewireError('invalid_input', `The bundle is not intact. ${problem.message}`);
  return recheckRecord(bundle, options);
}

export async function recheckAndStore(
  records: Records,
  subject: string | Bundle,
  options: RecheckOptions & Partial<Owner>,
): Promise<Recheck> {
  const { database } = records;
  const row = typeof subject === 'string' ? await records.find(subject, options) : undefined;
  const result = await (row
    ? recheckRecord(keptIn(row, await blobsOf(database, row.receipt)).record, options)
    : recheck(subject as Bundle, options));
  const { tenant = '', caller = '' } = row ?? options;
  const head = {
    id: crypto.randomUUID(),
    tenant,
    caller,
    taskId: result.task_id,
    checkedAt: Date.parse(result.checked_at),
  };
  // A row for each source, so that one can be erased alone.
  const rows = result.sources.map((source) => ({
    ...head,
    source: sourceDigest(source.url),
    body: JSON.stringify(source),
  }));
  await database.transaction((sql) => writeRechecks(sql, rows));
  return result;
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
