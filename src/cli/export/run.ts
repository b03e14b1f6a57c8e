import { Signatures } from '../../custody/audit.js';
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
    // Earlier keys of this installation, and other hops' keys, have signed parts of it too.
    const signers = [...(await Signatures.check(bundle, await records.keyring.trust())).signers.values()];
    const keys = signers.filter(({ trusted }) => trusted).map((signer) => signer.key);
    const trust = keys.map((each) => ` --trust ${each}`).join('');
    if (flags.json) printJson({ file: out, task_id: bundle.task_id, key, keys });
    else process.stdout.write(printable(`Wrote ${out}. Anyone can check it:\n  citewire audit ${out}${trust}\n`));
    for (const { key, signed } of signers.filter(({ trusted }) => !trusted)) {
      const note = `An auditor must also trust ${key} (${signed.join(', ')}), which this installation does not.`;
      process.stderr.write(`${printable(note)}\n`);
    }
  });
}
