import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { sha256 } from '../../src/custody/digest.js';
import { LocalModel } from '../../src/judge/local-model.js';
import type { Inference } from '../../src/verify/support/features.js';
import type { Work } from '../../src/verify/support/types.js';

/** The local model, with every inference kept, in a file if one is named, so that folds and reruns cost nothing. */
export class RecordedModel extends LocalModel {
  readonly #known = new Map<string, Inference | null>();

  constructor(
    id: string,
    private readonly file?: string,
  ) {
    super(id);
    const lines = file && existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
    for (const line of lines) this.#known.set(...(JSON.parse(line) as [string, Inference | null]));
  }

  override async infer(premise: string, hypothesis: string, work: Work): Promise<Inference | null> {
    const key = sha256(JSON.stringify([this.id, premise, hypothesis]));
    if (!this.#known.has(key)) {
      const result = await super.infer(premise, hypothesis, work);
      const plain = result && {
        ...result,
        alignment: Array.from(result.alignment),
        summary: Array.from(result.summary),
      };
      this.#known.set(key, plain);
      if (this.file) appendFileSync(this.file, `${JSON.stringify([key, plain])}\n`);
    }
    return this.#known.get(key) ?? null;
  }
}
