import pLimit from 'p-limit';
import { createCapture } from '../../src/custody/digest.js';
import type { EntailmentModel } from '../../src/verify/support/entailment-assessor.js';
import { examine } from '../../src/verify/support/examine.js';
import type { Features, Head } from '../../src/verify/support/features.js';
import { viewOf } from '../../src/verify/support/source-view.js';
import { type Example, fit } from './fit.js';
import { type Row, SETS } from './rows.js';

/** The features that mean the same for any checkpoint. */
const GENERAL: (keyof Features)[] = [
  'entailment',
  'weakestPart',
  'contradictionChance',
  'coverage',
  'missingNames',
  'figuresMatched',
  'figureUnmatched',
  'figureReplaced',
];
const ALL: (keyof Features)[] = [...GENERAL, 'contradiction', 'wordAlignment', 'deepAlignment'];
const limit = pLimit(4);

export type Examined = Omit<Example, 'weight'> & Row;

/** Runs each row through the model, as the judge would. */
export async function examineRows(rows: Row[], model: EntailmentModel): Promise<Examined[]> {
  const examined = await Promise.all(
    rows.map((row) =>
      limit(async () => {
        const view = await viewOf({ capture: createCapture({ url: row.id, text: row.text }) });
        const examination = await examine(row.claim, [view], (premise, hypothesis) =>
          model.infer(premise, hypothesis, {}),
        );
        return examination ? [{ ...row, features: examination.features, summary: examination.inference.summary }] : [];
      }),
    ),
  );
  return examined.flat();
}

/** Fits a head in which each label of each set counts the same. */
export function fitHead(rows: Examined[], kind: 'fitted' | 'general'): Head {
  const groupOf = ({ set, supported }: Row) => `${set} ${supported}`;
  const sizes = new Map<string, number>();
  for (const row of rows) sizes.set(groupOf(row), (sizes.get(groupOf(row)) ?? 0) + 1);
  const examples = rows.map((row) => ({
    ...row,
    weight: rows.length / (2 * SETS.length) / (sizes.get(groupOf(row)) as number),
  }));
  return fit(examples, kind === 'fitted' ? ALL : GENERAL, kind === 'fitted');
}
