import pLimit from 'p-limit';
import { createCapture } from '../../src/custody/digest.js';
import type { EntailmentModel } from '../../src/verify/support/entailment-assessor.js';
import { examine } from '../../src/verify/support/examine.js';
import { type Features, type Head, scoreOf } from '../../src/verify/support/features.js';
import { viewOf } from '../../src/verify/support/source-view.js';
import { trainingEditsOf } from './edits.js';
import { type Example, fit } from './fit.js';
import { type Row, SETS, withTitles } from './rows.js';

const SHARED: (keyof Features)[] = [
  'entailment',
  'firmDoubt',
  'weakestPart',
  'strangeName',
  'displacedName',
  'figuresMatched',
  'figureUnmatched',
  'figureReplaced',
];
/** Alignment means something else in each checkpoint, so the general head counts words. */
const FEATURES = {
  general: [...SHARED, 'contradictionChance', 'coverage'],
  fitted: [...SHARED, 'contradiction', 'wordAlignment', 'deepAlignment'],
} satisfies Record<string, (keyof Features)[]>;
/** An edited claim counts this much beside a real row. Without them the head takes shared words for support. */
const EDIT_WEIGHT = 0.4;
const limit = pLimit(4);

export type Examined = Omit<Example, 'weight'> & Row & { isEdit: boolean };

async function examineRows(rows: Row[], model: EntailmentModel, isEdit = false): Promise<Examined[]> {
  async function examineRow(row: Row): Promise<Examined[]> {
    const view = await viewOf({ capture: createCapture({ url: row.id, text: row.text, title: row.title }) });
    const examination = await examine(row.claim, [view], (premise, hypothesis) => model.infer(premise, hypothesis, {}));
    return examination
      ? [{ ...row, isEdit, features: examination.features, summary: examination.inference.summary }]
      : [];
  }
  return (await Promise.all(rows.map((row) => limit(examineRow, row)))).flat();
}

/** What a head learns from: each row, the short ones with their titles too, and false edits of the supported ones. */
export async function trainingSet(rows: Row[], model: EntailmentModel): Promise<Examined[]> {
  const plain = await examineRows(rows, model);
  const titled = await examineRows(withTitles(rows.filter(({ page, set }) => page && set !== 'wice')), model);
  const plausible = plain.filter(
    ({ supported, features }) => supported && !features.figureUnmatched && features.entailment > -2,
  );
  const edits = await examineRows(
    plausible.flatMap((row) => trainingEditsOf(row, rows)),
    model,
    true,
  );
  return [...plain, ...titled, ...edits];
}

/** Fits a head in which each label of each set counts the same. */
export function fitHead(rows: Examined[], kind: keyof typeof FEATURES): Head {
  const groupOf = ({ set, supported }: Row) => `${set} ${supported}`;
  const real = rows.filter(({ isEdit }) => !isEdit);
  const sizes = new Map<string, number>();
  for (const row of real) sizes.set(groupOf(row), (sizes.get(groupOf(row)) ?? 0) + 1);
  const total = new Set(real.map(({ id }) => id)).size;
  const weightOf = (row: Examined) =>
    row.isEdit ? EDIT_WEIGHT : total / (2 * SETS.length) / (sizes.get(groupOf(row)) as number);
  const head = fit(
    rows.map((row) => ({ ...row, weight: weightOf(row) })),
    FEATURES[kind],
    kind === 'fitted',
  );
  // The edits are all false and pull every score down. The bias is set again, on real rows alone.
  for (let step = 0; step < 8; step++) {
    const errors = real.map(
      (row) => weightOf(row) * (scoreOf(head, row.features, row.summary) - Number(row.supported)),
    );
    head.bias -= (5 * errors.reduce((a, b) => a + b)) / total;
  }
  return { ...head, bias: Number(head.bias.toFixed(3)) };
}
