// Times the judge beside PyTorch on the same pairs, the two sides taking turns.
import { parseArgs } from 'node:util';
import { verify } from '../../src/api/index.js';
import { sha256 } from '../../src/custody/digest.js';
import { createJudge } from '../../src/judge/index.js';
import { DEFAULT_JUDGE, LARGE_JUDGE } from '../../src/judge/model/checkpoints.js';
import { ModelPool } from '../../src/judge/runtime/pool.js';
import { asCitations, loadRows, type Row } from '../judge/rows.js';
import { getTaskWhileJudging } from './busy-host.js';
import { firstVerdict } from './first-verdict.js';
import { startPyTorch } from './pytorch.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: 'string', default: 'python3' },
    pairs: { type: 'string', default: '64' },
    cores: { type: 'string', default: '2' },
    only: { type: 'string' },
  },
});
if (!positionals[0]) {
  throw new Error(
    'Usage: npm run bench -- judge-speed DATA/support [--python FILE] [--pairs N] [--cores N] [--only start|pages|host|runtime|verify]',
  );
}

const ROUNDS = 2;
const workers = Number(values.cores);
const shuffled = loadRows(positionals[0])
  .map((row) => ({ ...row, order: sha256(row.id) }))
  .sort((a, b) => (a.order < b.order ? -1 : 1));
const sample = shuffled.slice(0, Number(values.pairs));
const rounds = Array.from({ length: ROUNDS }, (_, round) => sample.filter((_, at) => at % ROUNDS === round));
/** Other rows, enough of them to start every process before the clock does. */
const warmUp = shuffled.slice(-24);
/** Both runtimes read the first 512 tokens of a long page. */
const pairsOf = (rows: Row[]) => rows.map(({ text, claim }): [string, string] => [text.slice(0, 4000), claim]);

async function timed<Result>(work: () => Promise<Result>): Promise<[number, Result]> {
  const start = performance.now();
  const result = await work();
  return [(performance.now() - start) / 1000, result];
}

function compare(what: string, ours: number, theirs: number): void {
  const times = `${ours.toFixed(1)} s against ${theirs.toFixed(1)} s`;
  console.log(
    `${what}: ${(theirs / ours).toFixed(2)} times as fast (${times} for ${sample.length} pairs, ${workers} cores)`,
  );
}

function verifyRows(rows: Pick<Row, 'claim' | 'text'>[], judge: ReturnType<typeof createJudge>) {
  const { claims, sources } = asCitations(rows);
  return verify(claims, { sources, judge, offline: true });
}

const MEASURES: Record<string, () => Promise<void>> = {
  async start() {
    const runs = [];
    for (let run = 0; run < 5; run++) runs.push(await firstVerdict());
    const median = runs.sort((a, b) => a.seconds - b.seconds)[2];
    console.log(
      `First verdict of a new process: ${median?.seconds.toFixed(2)} s, ${median?.megabytes} MB (median of 5)`,
    );
  },

  async pages() {
    const judge = createJudge('default', { workers: 1 });
    await verifyRows(warmUp.slice(0, 4), judge);
    const rows = shuffled.filter(({ set }) => set === 'fm2').slice(0, 20);
    const page = rows.map(({ text }) => text).join('\n\n');
    const others = shuffled
      .filter(({ set }) => set === 'wice')
      .map(({ text }) => text)
      .join('\n\n');
    for (const pages of [1, 300]) {
      const text = `${page}\n\n${others.slice(0, (pages - 1) * 3000)}`;
      const [seconds] = await timed(() =>
        verifyRows(
          rows.map(({ claim }) => ({ claim, text })),
          judge,
        ),
      );
      console.log(`${rows.length} claims with no quote on a source of ${pages} pages: ${seconds.toFixed(1)} s`);
    }
    await judge.close();
  },

  async host() {
    const { calls, median, p99 } = await getTaskWhileJudging(shuffled.slice(0, 2 * sample.length));
    console.log(
      `GetTask while the host judges: median ${median.toFixed(1)} ms, 99th percentile ${p99.toFixed(1)} ms (${calls} calls)`,
    );
  },

  async runtime() {
    const pool = new ModelPool(DEFAULT_JUDGE, 'judge_unavailable', { workers });
    const classify = (rows: Row[]) =>
      Promise.all(pairsOf(rows).map(([first, second]) => pool.classify({ first, second, truncate: true })));
    const pytorch = await startPyTorch(values.python, DEFAULT_JUDGE, workers);
    await classify(warmUp);
    const entails = ([entailment = 0, ...rest]: Iterable<number>) =>
      Math.exp(entailment) > rest.reduce((sum, logit) => sum + Math.exp(logit), 0);
    let [ours, theirs, changed] = [0, 0, 0];
    for (const rows of rounds) {
      const [seconds, outputs] = await timed(() => classify(rows));
      const reference = await pytorch.run(pairsOf(rows));
      ours += seconds;
      theirs += reference.seconds;
      changed += reference.logits.filter((logits, at) => entails(logits) !== entails(outputs[at]?.logits ?? [])).length;
    }
    compare('The runtime against the same checkpoint on PyTorch', ours, theirs);
    console.log(`Verdicts changed from fp32: ${changed} of ${sample.length}`);
    pytorch.stop();
    await pool.close();
  },

  async verify() {
    const judge = createJudge('default', { workers });
    const pytorch = await startPyTorch(values.python, LARGE_JUDGE, workers);
    await verifyRows(warmUp, judge);
    let [ours, theirs] = [0, 0];
    for (const rows of rounds) {
      ours += (await timed(() => verifyRows(rows, judge)))[0];
      theirs += (await pytorch.run(pairsOf(rows))).seconds;
    }
    compare('`verify` against the 0.4B checkpoint on PyTorch', ours, theirs);
    pytorch.stop();
    await judge.close();
  },
};

for (const [name, measure] of Object.entries(MEASURES)) if ((values.only ?? name) === name) await measure();
