import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { forgetDocuments } from '../../agents/docs/forget.js';
import type { EraseTarget, Erasure } from '../../api/records/erase.js';
import { CitewireError } from '../../contract/errors.js';
import { printable } from '../../report/printable.js';
import type { RecordFlags } from '../export/record-options.js';
import { sourceUrl, withRecords } from '../export/with-records.js';
import { printJson, stateFolder, tenantsFolder } from '../io.js';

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
  const tenants = existsSync(tenantsFolder()) ? await readdir(tenantsFolder(), { withFileTypes: true }) : [];
  const folders = tenants.filter((entry) => !entry.isFile()).map(({ name }) => join(tenantsFolder(), name));
  let forgotten = 0;
  for (const folder of [stateFolder(), ...folders]) {
    // Its files do not say which URL they are from, and it only saves traffic, so it goes whole.
    await rm(join(folder, 'cache', 'http'), { recursive: true, force: true });
    forgotten += await forgetDocuments(join(folder, 'index'), matches);
  }
  return forgotten;
}

function linesOf({ tasks, answers, others }: Erasure, dryRun = false): string[] {
  const [deleted, erased] = dryRun ? ['Would delete', 'Would erase'] : ['Deleted', 'Erased'];
  return [
    ...tasks.map((id) => `${deleted} the log of task ${id}`),
    ...answers.map(
      (each) =>
        `${erased} the text and ${each.erased} claim(s) of the answer of task ${each.task_id}; ${each.kept} stay(s)`,
    ),
    ...(others > 0
      ? [`${deleted} ${others} indexed document(s), reference(s), recheck(s) or undelivered answer(s)`]
      : []),
  ];
}

/** What the lines leave unsaid. */
function notesOn({ tasks, answers, later, tombstone }: Erasure, isSource: boolean, dryRun = false): string[] {
  const notes = [
    isSource &&
      tasks.length > 0 &&
      'A log goes whole, since any of its text may repeat the source. Callers can then no longer get or list the task.',
    answers.some(({ kept }) => kept > 0) &&
      'The claims that stay are in the record: `citewire export TASK_ID` gives them.',
    later.length > 0 && `Later tasks of the same conversation stay, and may repeat it: ${later.join(' ')}`,
    dryRun && 'Its references, rechecks and indexed documents would go too, and are not counted here.',
    isSource && !dryRun && 'The HTTP cache was emptied.',
    tombstone && 'The source itself, bundles already exported and backups are not touched.',
  ];
  return notes.filter((note) => typeof note === 'string');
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
  for (const note of notesOn(erasure, 'source' in target, dryRun)) process.stderr.write(`${note}\n`);
  process.exitCode = lines.length > 0 ? 0 : 1;
}
