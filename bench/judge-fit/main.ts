// Fits the judge's heads on all rows and writes them to src/verify/support/heads.ts.
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { DEFAULT_JUDGE } from '../../src/judge/model/checkpoints.js';
import { RecordedModel } from '../judge/recorded-model.js';
import { loadRows } from '../judge/rows.js';
import { fitHead, trainingSet } from '../judge/training.js';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { record: { type: 'string' } } });
if (!positionals[0]) throw new Error('Usage: npm run bench -- judge-fit DATA/support [--record FOLDER]');

const model = new RecordedModel(DEFAULT_JUDGE, values.record);
const rows = await trainingSet(loadRows(positionals[0]), model);
const { fingerprint } = await model.warm();
await model.close();

writeFileSync(
  new URL('../../src/verify/support/heads.ts', import.meta.url),
  `// Written by \`npm run bench -- judge-fit\`. The data and its credits are in docs/figures/judge.md.
import type { Head } from './features.js';

/** For any checkpoint but the default one. */
export const GENERAL_HEAD: Head = ${JSON.stringify(fitHead(rows, 'general'))};

export const FITTED_FINGERPRINT = '${fingerprint}';

export const FITTED_HEAD: Head = ${JSON.stringify(fitHead(rows, 'fitted'))};
`,
);
console.log(`Fitted on ${rows.length} rows. Run \`npm run format\`.`);
