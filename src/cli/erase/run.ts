import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { forgetDocuments } from '../../agents/docs/forget.js';
import type { EraseTarget, Erasure } from '../../api/records/erase.js';
import { CitewireError } from '../../contract/errors.js';
import { printable } from '../../report/printable.js';
import type { RecordFlags } from '../export/record-options.js';
import { sourceUrl, withRecords } from '../export/with-records.js';
import { printJson, stateFolder } from '../io.js';

interface EraseFlags extends RecordFlags {
  source?: string;
  reason?: string;
  dryRun?: boolean;
}

function targetOf(task: string | undefined, source: string | undefined): EraseTarget {
  if (source?.trim() && task === undefined) return { source: sourceUrl(source) };
  if (task === undefined || source !== undefined) {
    throw new CitewireError(
      'invalid_option',
      "Name one thing to erase: a task's id, or --source with a URL or a path.",
    );
  }
  return task.includes('://') || existsSync(task) ? { source: sourceUrl(task) } : { task };
}

async function forget(matches: (url: string) => boolean): Promise<number> {
  // Its files do not say which URL they are from, and it only saves traffic, so it goes whole.
  await rm(join(stateFolder(), 'cache', 'http'), { recursive: true, force: true });
  return forgetDocuments(join(stateFolder(), 'index'), matches);
}

function linesOf({ tasks, answers, others }: Erasure, dryRun = false): string[] {
  const [deleted, erased] = dryRun ? ['Would delete', 'Would erase'] : ['Deleted', 'Erased'];
  return [
    ...tasks.map((id) => `${deleted} the log of task ${id}`),
    ...answers.map(
      (each) =>
        `${erased} the text and ${each.erased} claim(s) of the answer of task ${each.task_id}; ${each.kept} stay(s)`,
    ),
    ...(others > 0 ? [`${deleted} ${others} indexed document(s), reference(s) or recheck(s)`] : []),
  ];
}

export async function runErase(task: string | undefined, flags: EraseFlags): Promise<void> {
  const target = targetOf(task, flags.source);
  const { tenant, caller, reason, dryRun } = flags;
  // `verify` and `mcp` fill the caches and make no database.
  const mayLackDatabase = 'source' in target && flags.db === undefined && existsSync(stateFolder());
  const options = { tenant, caller, reason, dryRun, forget };
  const erasure = await withRecords(flags, (records) => records.erase(target, options), mayLackDatabase);
  const lines = linesOf(erasure, dryRun);
  const name = 'source' in target ? target.source : `a task ${target.task}`;
  if (flags.json) printJson(erasure);
  else process.stdout.write(`${printable(lines.join('\n') || `No task or record holds content of ${name}.`)}\n`);
  if (erasure.tombstone)
    process.stderr.write('The source itself, bundles already exported and backups are not touched.\n');
  process.exitCode = lines.length > 0 ? 0 : 1;
}
