import { printable } from '../../report/printable.js';
import type { RecordFlags } from '../export/record-options.js';
import { sourceUrl, withRecords } from '../export/with-records.js';
import { printJson } from '../io.js';

export async function runAnswers(source: string, flags: RecordFlags & { limit: number }): Promise<void> {
  const { tenant, caller, limit } = flags;
  const url = sourceUrl(source);
  const found = await withRecords(flags, (records) => records.answers(url, { tenant, caller, limit: limit + 1 }));
  const answers = found.slice(0, limit);
  if (found.length > limit) process.stderr.write(`These are the latest ${limit}. Raise --limit to see more.\n`);
  if (flags.json) return printJson(answers);
  const lines = answers.flatMap(({ task_id, signed_at, agent, tenant, caller, claims }) => [
    [task_id, signed_at, agent, tenant, caller].filter(Boolean).join('  '),
    ...claims.map(({ verdict, claim }) => `  ${verdict.padEnd(10)}  ${claim.replace(/\s+/g, ' ')}`),
  ]);
  process.stdout.write(`${printable(lines.join('\n') || `No recorded answer rests on ${url}.`)}\n`);
}
