import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Recheck } from '../../api/records/recheck.js';
import type { Records } from '../../api/records/records.js';
import type { Bundle } from '../../custody/bundle.js';
import { printable } from '../../report/printable.js';
import type { SourceEntry } from '../../sources/source-list.js';
import { readBundle } from '../audit/run.js';
import type { RecordFlags } from '../export/record-options.js';
import { withRecords } from '../export/with-records.js';
import { printJson } from '../io.js';
import { showUrl } from '../results.js';
import { type SourceFlags, sourceOptions } from '../source-options.js';

interface RecheckFlags extends RecordFlags, SourceFlags {
  strict?: boolean;
  history?: boolean;
}

const WORDS = {
  unchanged: 'unchanged',
  changed_quote_intact: 'changed, quote intact',
  changed_quote_gone: 'changed, quote gone',
  unavailable: 'unavailable',
};

const oneLine = (text: string) => `"${text.replace(/\s+/g, ' ')}"`;

function print({ checked_at, sources }: Recheck): void {
  const lines = sources.flatMap(({ url, status, reason, passages_only, quotes }) => [
    `${WORDS[status].padEnd(22)}${showUrl(url)}${passages_only ? ' (only the recorded passages were compared)' : ''}`,
    ...(reason ? [`  ${reason}`] : []),
    ...quotes
      .filter(({ found }) => found === false)
      .flatMap(({ claim, quote, nearest }) => [
        `  claim ${claim + 1} quoted ${oneLine(quote)}`,
        ...(nearest ? [`  it now says ${oneLine(nearest)}`] : []),
      ]),
  ]);
  process.stdout.write(printable(`Checked ${checked_at}\n${lines.join('\n') || 'The answer quotes no source.'}\n`));
}

/**
 * The files that this installation itself read for the answer, which it may read again. A path that only a bundle or
 * another hop names is read only inside `--sources`.
 */
async function ownFiles(records: Records, subject: string | Bundle, flags: RecheckFlags): Promise<SourceEntry[]> {
  const id = typeof subject === 'string' ? subject : String(subject.task_id);
  const urls = await records.sourcesRead(id, flags);
  return urls.filter((url) => url.startsWith('file:///')).map((url) => ({ url, file: fileURLToPath(url) }));
}

export async function runRecheck(typed: string, flags: RecheckFlags): Promise<void> {
  const isFile = typed === '-' || existsSync(typed) || /\.json$/i.test(typed);
  const subject = isFile ? await readBundle(typed) : typed;
  const { tenant, caller } = flags;
  const work = async (records: Records) => {
    if (flags.history) {
      const id = typeof subject === 'string' ? (await records.find(subject, flags)).taskId : String(subject.task_id);
      const earlier = await records.rechecks(id, { tenant, caller });
      if (flags.json) printJson(earlier);
      else if (earlier.length === 0) process.stdout.write('It has not been rechecked.\n');
      else earlier.forEach(print);
      return;
    }
    const options = await sourceOptions(flags);
    const sources = [...(flags.sources ?? []), ...(await ownFiles(records, subject, flags))];
    const result = await records.recheck(subject, { ...options, sources, tenant, caller });
    if (flags.json) printJson(result);
    else print(result);
    const { unchanged, changed_quote_intact } = result.summary;
    const standing = unchanged + (flags.strict ? 0 : changed_quote_intact);
    process.exitCode = standing > 0 && standing === result.sources.length ? 0 : 1;
  };
  await withRecords(flags, work, isFile);
}
