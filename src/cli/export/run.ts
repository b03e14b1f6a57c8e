import { printable } from '../../report/printable.js';
import { printJson } from '../io.js';
import { writeOutput } from '../write-output.js';
import type { RecordFlags } from './record-options.js';
import { withRecords } from './with-records.js';

export function runExport(id: string, flags: RecordFlags & { out?: string; full?: boolean }): Promise<void> {
  const { out, tenant, caller, full } = flags;
  return withRecords(flags, async (records) => {
    const bundle = await records.export(id, { tenant, caller, full });
    if (out === undefined || out === '-') return printJson(bundle);
    await writeOutput(out, `${JSON.stringify(bundle, null, 2)}\n`);
    const { key } = await records.keyring.signer();
    if (flags.json) printJson({ file: out, task_id: bundle.task_id, key });
    else
      process.stdout.write(printable(`Wrote ${out}. Anyone can check it:\n  citewire audit ${out} --trust ${key}\n`));
  });
}
