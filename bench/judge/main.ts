// Measures the judge through `verify`. Each row is judged with a head that was fitted without that row's fold.
import { parseArgs } from 'node:util';
import { verify } from '../../src/api/index.js';
import type { ClaimReport } from '../../src/contract/report.js';
import { DEFAULT_JUDGE } from '../../src/judge/model/checkpoints.js';
import { type EntailmentModel, entailmentAssessor } from '../../src/verify/support/entailment-assessor.js';
import { judgeWith } from '../../src/verify/support/judge.js';
import { editsOf } from './edits.js';
import { type Judged, printAccuracy, printEdits } from './figures.js';
import { RecordedModel } from './recorded-model.js';
import { asCitations, FOLDS, loadRows, type Row, withTitles } from './rows.js';
import { fitHead, trainingSet } from './training.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    /** A folder that keeps the model's outputs from run to run. */
    record: { type: 'string' },
    /** Measure the head that other checkpoints get. */
    general: { type: 'boolean', default: false },
    titles: { type: 'boolean', default: false },
    edits: { type: 'boolean', default: false },
    list: { type: 'boolean', default: false },
  },
});
if (!positionals[0])
  throw new Error(
    'Usage: npm run bench -- judge DATA/support [--record FOLDER] [--titles] [--edits [--list]] [--general]',
  );

const rows = loadRows(positionals[0]);
const model = new RecordedModel(DEFAULT_JUDGE, values.record);
const examined = await trainingSet(rows, model);
const judges = Array.from({ length: FOLDS }, (_, fold) => {
  const head = fitHead(
    examined.filter((row) => row.fold !== fold),
    values.general ? 'general' : 'fitted',
  );
  const withHead: EntailmentModel = {
    id: `${model.id} fold ${fold}`,
    infer: model.infer.bind(model),
    head: async () => head,
  };
  return judgeWith(entailmentAssessor(withHead));
});

async function verifyByFold<Input extends Row>(inputs: Input[]): Promise<Judged<Input>[]> {
  const judged: Judged<Input>[] = [];
  for (const [fold, judge] of judges.entries()) {
    const own = inputs.filter((row) => row.fold === fold);
    const { claims, sources } = asCitations(own);
    const report = await verify(claims, { sources, judge, offline: true });
    if (report.claims.length !== own.length)
      throw new Error(`${own.length} claims gave ${report.claims.length} results.`);
    judged.push(...own.map((row, at) => ({ ...row, report: report.claims[at] as ClaimReport })));
  }
  return judged;
}

const judged = await verifyByFold(rows);
printAccuracy(judged);
if (values.titles) {
  console.log('\nWith the title of each page');
  printAccuracy(await verifyByFold(withTitles(rows)));
}
if (values.edits) {
  const verified = judged.filter(({ supported, report }) => supported && report.verdict === 'verified');
  printEdits(await verifyByFold(verified.flatMap(editsOf)), values.list);
}
await model.close();
