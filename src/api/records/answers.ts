import type { ClaimReport } from '../../contract/report.js';
import { sourceKey } from '../../contract/url.js';
import type { Store } from '../../store/index.js';
import { type RecordRow, receiptsOn, recordsInBatches } from '../../store/records/reads.js';
import type { Owner } from '../../store/records/schema.js';
import { withoutUndelivered } from './delivery.js';
import { bodyOf, sourceDigest, sourceNamesIn } from './stored.js';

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

function answerOf(row: RecordRow, key: string): AnswerOnSource {
  const body = bodyOf(row);
  const { report, message_id } = body.record;
  const names = sourceNamesIn(body);
  const citing = report.claims.filter(({ sources }) =>
    sources.some((source) => sourceKey(source.url) === key || names.keysOf(source).includes(key)),
  );
  return {
    task_id: row.taskId,
    message_id,
    receipt: row.receipt,
    agent: report.custody?.hops.at(-1)?.agent,
    signed_at: new Date(row.signedAt).toISOString(),
    tenant: row.tenant,
    caller: row.caller,
    claims: citing.map(({ claim, verdict }) => ({ claim, verdict })),
  };
}

/** The delivered answers that rest on a source, the latest first. */
export async function answersOn(store: Store, url: string, owner: Partial<Owner>, limit: number) {
  const answers: AnswerOnSource[] = [];
  const seen = new Set<string>();
  // Undelivered answers are few, so a second round is rare.
  for (let asked = limit; ; asked *= 2) {
    const receipts = await receiptsOn(store.database, sourceDigest(url), owner, asked);
    const fresh = receipts.filter((receipt) => !seen.has(receipt) && seen.add(receipt));
    for await (const rows of recordsInBatches(store.database, fresh)) {
      for (const row of await withoutUndelivered(store, rows)) answers.push(answerOf(row, sourceKey(url)));
      if (answers.length >= limit) break;
    }
    if (answers.length >= limit || receipts.length < asked) return answers.slice(0, limit);
  }
}
