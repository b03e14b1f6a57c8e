import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sha256 } from '../../src/custody/digest.js';
import { LocalModel } from '../../src/judge/local-model.js';
import type { Inference } from '../../src/verify/support/features.js';
import type { Work } from '../../src/verify/support/types.js';

/** The local model, with every inference kept in a folder, so that folds and reruns cost nothing. */
export class RecordedModel extends LocalModel {
  constructor(
    id: string,
    private readonly folder = temporaryFolder(),
  ) {
    super(id);
    mkdirSync(folder, { recursive: true });
  }

  override async infer(premise: string, hypothesis: string, work: Work): Promise<Inference | null> {
    const file = join(this.folder, sha256(JSON.stringify([this.id, premise, hypothesis])));
    if (existsSync(file)) {
      const values = new Float32Array(Uint8Array.from(readFileSync(file)).buffer);
      const [entailment = 0, contradiction = 0] = values;
      return { entailment, contradiction, alignment: values.subarray(2, 4), summary: values.subarray(4) };
    }
    const inference = await super.infer(premise, hypothesis, work);
    if (!inference) return null;
    const { entailment, contradiction, alignment, summary } = inference;
    writeFileSync(
      file,
      Float32Array.from([entailment, contradiction, ...Array.from(alignment), ...Array.from(summary)]),
    );
    return inference;
  }
}

/** Where inferences go unless a folder is named: they must not outlive a change to the model's graph. */
function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'citewire-inferences-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  return folder;
}
