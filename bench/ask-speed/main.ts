import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { readCorpus, readQuestions, writeDocument } from '../ask/corpus.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '9' }, times: { type: 'string', default: '10' } },
});
const [data] = positionals;
if (!data) throw new Error('npm run build && npm run bench -- ask-speed RETRIEVAL_FOLDER [--runs 9] [--times 10]');

const dist = new URL('../../dist/', import.meta.url);
const home = mkdtempSync(join(tmpdir(), 'citewire-bench-'));
const corpus = readCorpus(data);
const questions = readQuestions(data);

/** Runs Node as a whole process, from its start to its exit. */
function timed(...args: string[]): { seconds: number; output: string } {
  const started = performance.now();
  const env = { ...process.env, CITEWIRE_HOME: home };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8', cwd: dist });
  if (status !== 0 && status !== 1) throw new Error(stderr);
  return { seconds: (performance.now() - started) / 1000, output: stdout };
}

function measure(copies: number) {
  const folder = join(home, `docs-${copies}`);
  for (let copy = 0; copy < copies; copy++) {
    // A word of its own in each sentence keeps a copy from being cheaper than a new document.
    const mark = (text: string) => (copy === 0 ? text : text.replace(/\. /g, (_, at) => ` w${copy}x${at}. `));
    for (const document of corpus) writeDocument(join(folder, `${copy}`), { ...document, text: mark(document.text) });
  }
  const script = `import { DocsIndex } from './agents/docs/docs-index.js';
    const index = new DocsIndex(${JSON.stringify({ folder, indexFolder: join(home, 'index') })});
    const [started, used] = [performance.now(), process.cpuUsage()];
    const { documents } = await index.refresh();
    await index.close();
    const { user, system } = process.cpuUsage(used);
    console.log(JSON.stringify({ documents, seconds: (performance.now() - started) / 1000, cpu: (user + system) / 1e6 }));`;
  const indexed: Record<'documents' | 'seconds' | 'cpu', number> = JSON.parse(
    timed('--input-type=module', '-e', script).output,
  );

  const ask = (at: number) =>
    timed('cli/main.js', 'ask', questions[(at * 67) % questions.length]?.query ?? '', '--docs', folder);
  ask(0);
  const warm = Array.from({ length: Number(values.runs) }, (_, at) => ask(at + 1).seconds).sort((a, b) => a - b);
  return {
    documents: indexed.documents,
    'indexing, s': Number(indexed.seconds.toFixed(2)),
    'indexing, CPU s': Number(indexed.cpu.toFixed(2)),
    'warm ask, median s': Number(warm[warm.length >> 1]?.toFixed(2)),
    'slowest, s': Number(warm.at(-1)?.toFixed(2)),
  };
}

try {
  const [small, large] = [measure(1), measure(Number(values.times))];
  console.table([small, large]);
  const [wall, cpu] = (['indexing, s', 'indexing, CPU s'] as const).map((key) => (large[key] / small[key]).toFixed(1));
  console.log(`${values.times} times the documents took ${wall} times as long to index, and ${cpu} times the CPU.`);
} finally {
  rmSync(home, { recursive: true });
}
