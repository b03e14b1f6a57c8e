import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { type Answer, createAsker } from '../../src/agents/index.js';
import { type Models, openModels } from '../../src/agents/models.js';
import { type Question, readCorpus, readQuestions, writeDocument } from './corpus.js';

const USAGE = 'npm run bench -- ask RETRIEVAL_FOLDER [--part tuning|held-out] [--every N] [--titles] [--scores FILE]';
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    part: { type: 'string' },
    every: { type: 'string', default: '1' },
    titles: { type: 'boolean' },
    scores: { type: 'string' },
  },
});
const [data] = positionals;
if (!data) throw new Error(USAGE);

/** Questions are held out by document, so that no passage is both tuned on and tested on. */
const partOf = ({ gold_doc_ids: [id = ''] }: Question) =>
  Number.parseInt(id.slice(0, 4), 16) % 3 === 0 ? 'held-out' : 'tuning';

/** Keeps the models' logits in a file between runs, since they take most of the time. */
function withSavedScores(models: Models, file: string): Models {
  const saved: Record<string, number | number[]> = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  const score = async (query: string, passages: string[]) => {
    const missing = passages.filter((passage) => saved[`${query}\0${passage}`] === undefined);
    for (const [at, logit] of (await models.reranker.score(query, missing)).entries()) {
      saved[`${query}\0${missing[at]}`] = logit;
    }
    return passages.map((passage) => saved[`${query}\0${passage}`] as number);
  };
  const read = async (query: string, sentences: string[]) => {
    const key = `R${query}\0${sentences.join('\n')}`;
    saved[key] ??= await models.reader.read(query, sentences);
    return saved[key] as number[];
  };
  return {
    ...models,
    reranker: { score },
    reader: { ...models.reader, read },
    close: () => models.close().then(() => writeFileSync(file, JSON.stringify(saved))),
  };
}

const home = mkdtempSync(join(tmpdir(), 'citewire-bench-'));
process.env.CITEWIRE_HOME = home;
const docs = join(home, 'docs');
const corpus = readCorpus(data);
for (const document of corpus) writeDocument(docs, document, values.titles);
const questions = readQuestions(data).filter(
  (question, at) => at % Number(values.every) === 0 && partOf(question) === (values.part ?? partOf(question)),
);

const models = openModels({});
const asker = await createAsker({ docs, models: values.scores ? withSavedScores(models, values.scores) : models });
const isVerbatim = ({ envelopes }: Answer) =>
  envelopes
    .flatMap(({ sources }) => sources)
    .every(({ url, supporting_excerpt }) => readFileSync(fileURLToPath(url), 'utf8').includes(supporting_excerpt));

const rows: { part: string; first: boolean; found: boolean; declined: boolean; sound: boolean; answer: Answer }[] = [];
try {
  for (const document of corpus) {
    const asked = questions.filter(({ gold_doc_ids }) => gold_doc_ids.includes(document.id));
    if (asked.length === 0) continue;
    const askAll = async () => {
      const answers: Answer[] = [];
      for (const { query } of asked) answers.push(await asker.ask(query));
      return answers;
    };
    const present = await askAll();
    const verbatim = present.map(isVerbatim);
    rmSync(writeDocument(docs, document));
    const absent = await askAll();
    for (const [at, question] of asked.entries()) {
      const [answer, without] = [present[at], absent[at]] as [Answer, Answer];
      const place = answer.envelopes.findIndex(({ claim }) => question.answers.some((gold) => claim.includes(gold)));
      const sound = Boolean(verbatim[at]) && isVerbatim(without);
      const declined = without.outcome === 'no_answer';
      rows.push({
        part: partOf(question),
        first: place === 0,
        found: place >= 0 && place < 3,
        declined,
        sound,
        answer,
      });
    }
    writeDocument(docs, document, values.titles);
  }
} finally {
  await asker.close();
  rmSync(home, { recursive: true });
}

function figures(part: typeof rows) {
  const share = (count: number, total = part.length) => `${((100 * count) / total).toFixed(1)}%`;
  const claims = part.flatMap(({ answer }) => answer.report.claims);
  return {
    questions: part.length,
    'answer in first 3': share(part.filter(({ found }) => found).length),
    'in the first': share(part.filter(({ first }) => first).length),
    'declined without gold': share(part.filter(({ declined }) => declined).length),
    verbatim: share(part.filter(({ sound }) => sound).length),
    verified: share(claims.filter(({ verdict }) => verdict === 'verified').length, claims.length),
    'claims an answer': (claims.length / part.filter(({ answer }) => answer.outcome === 'answered').length).toFixed(2),
  };
}
const parts = [...new Set(rows.map(({ part }) => part))].map((name) => [
  name,
  figures(rows.filter(({ part }) => part === name)),
]);
console.table({ ...Object.fromEntries(parts), all: figures(rows) });
for (const { claim, verdict, findings } of rows.flatMap(({ answer }) => answer.report.claims)) {
  if (verdict !== 'verified') console.error(`${verdict} (${findings.map(({ code }) => code).join(', ')}): ${claim}`);
}
