import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Document {
  id: string;
  title: string | null;
  text: string;
}

export interface Question {
  dataset: string;
  query: string;
  gold_doc_ids: string[];
  answers: string[];
}

function readLines<Row>(folder: string, name: string): Row[] {
  const lines = readFileSync(join(folder, name), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line) as Row);
}

export const readCorpus = (folder: string): Document[] => readLines(folder, 'corpus.jsonl');

export const readQuestions = (folder: string): Question[] =>
  readLines<Question>(folder, 'queries.jsonl').filter(({ dataset }) => dataset === 'xquad');

/** Writes a document as a file, with its title as a heading if `titled`. Returns the path. */
export function writeDocument(folder: string, { id, title, text }: Document, titled = false): string {
  const path = join(folder, `${id}.md`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, titled && title ? `# ${title.replaceAll('_', ' ')}\n\n${text}` : text);
  return path;
}
