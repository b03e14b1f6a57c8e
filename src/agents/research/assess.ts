import type { Capture } from '../../contract/capture.js';
import type { Reranker } from '../../judge/index.js';
import { termsOf } from '../docs/terms.js';
import { type Candidate, candidatesFor, type Retrieved, type Setting } from './candidates.js';
import type { Statement } from './statements.js';
import { leadOf, placeOf, withAntecedents, wordsOf } from './wording.js';

/** What is known about whether a statement answers the question. */
export interface Assessment extends Candidate {
  /** The statement, after the sentences that its pronouns need. */
  run: Statement[];
  /** The reranker's logits for the run and for the passage around it. Absent in a script that it cannot read. */
  logits?: { run: number; passage: number };
  /** The reader's log-odds that the statement holds the answer. Absent where the reranker left no doubt. */
  reading?: number;
  /** The share of the question's names and figures that the passage holds. */
  names: number;
  /** The question has a name that nothing retrieved has, or a year that is not among this document's. */
  namesStranger: boolean;
  /** Few passages share any word with the question, so a chance likeness is unlikely. */
  fewRivals: boolean;
  /** The question asks for a figure or a date, and the run has none. */
  lacksFigure: boolean;
  /** The question asks for one, and the statement has it in digits. */
  givesFigure: boolean;
}

/** Each statement costs the reranker some 8 ms and each passage 30 ms. More of either found few more answers. */
const STATEMENTS = 16;
const PASSAGES = 3;
/** Of the best passage, this many more statements are read, however few words they share with the question. */
const FROM_BEST_PASSAGE = 8;
const FEW_PASSAGES = 7;

const NAME = /(?<![\p{L}\p{N}])[\p{Lu}\d][\p{L}\d]*/gu;
const YEAR = /\b(?:1\d|20)\d\d\b/;
const ASKS_FIGURE = /^when\b|\bhow (?:many|much|long|old|far)\b|\bwh(?:at|ich) (?:year|percent|date|century|decade)/i;
const FIGURE =
  /\d|\b(?:no|none|free|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|twice|half|dozen|hundred|thousand|million|every|when|after|before|during|until|\w*day|january|february|march|april|may|june|july|august|\w+ber)/i;

/** The reranker knows English, and matches words in other languages of the Latin script. The rest is noise to it. */
function isReadable(question: string): boolean {
  const count = (letters: RegExp) => question.match(letters)?.length ?? 0;
  return count(/\p{sc=Latin}/gu) >= 0.8 * count(/\p{L}/gu);
}

/** The reranker finds "in 2025" a fine answer to "in 2019", and Node.js to COBOL. The words themselves tell better. */
function strangerTest(question: string, retrieved: Retrieved[]): (capture: Capture) => boolean {
  const captures = [...new Set(retrieved.map(({ capture }) => capture))];
  const has = (pattern: RegExp) => (capture: Capture) =>
    [capture.title ?? '', capture.url, capture.publisher ?? '', capture.publication_date ?? '', capture.text].some(
      (text) => pattern.test(text),
    );
  const words = question.trim().slice(1).match(NAME) ?? [];
  const names = words.filter((word) => /^[A-Z][A-Za-z]{3}/.test(word) && termsOf(word).length > 0);
  // Only a name's first letters count, since people misspell and inflect names.
  const likeness = (name: string) =>
    new RegExp(`${name.slice(0, 4)}|\\b${name.slice(0, 3)}[a-z]{${name.length - 3}}\\b`, 'i');
  const unknown = names.some((name) => !captures.some(has(likeness(name))));
  const years = words.filter((word) => YEAR.test(word) && word.length === 4).map((year) => new RegExp(year));
  const strange = new Set(
    captures.filter((capture) => unknown || (years.some((year) => !has(year)(capture)) && YEAR.test(capture.text))),
  );
  return (capture) => strange.has(capture);
}

function textOf(statements: Statement[], context: string[]): string {
  const first = statements[0] as Statement;
  return [placeOf(context), leadOf(first), ...statements.map(wordsOf)].join(' ').trim();
}

/** Has the reranker read the likeliest statements, and the passages that the best of them stand in. */
export async function assess(
  question: string,
  retrieved: Retrieved[],
  reranker: Pick<Reranker, 'score'>,
  call: { signal?: AbortSignal; caller?: string } = {},
): Promise<Assessment[]> {
  const candidates = candidatesFor(question, retrieved);
  const names = termsOf(question.trim().slice(1).match(NAME)?.join(' ') ?? '');
  const isStranger = strangerTest(question, retrieved);
  const fewRivals = new Set(candidates.map(({ setting }) => setting)).size < FEW_PASSAGES;
  const describe = (candidate: Candidate): Assessment => {
    const run = withAntecedents(candidate.statement);
    return {
      ...candidate,
      run,
      fewRivals,
      names: names.length > 0 ? names.filter((name) => candidate.setting.terms.has(name)).length / names.length : 1,
      namesStranger: isStranger(candidate.statement.capture),
      givesFigure: ASKS_FIGURE.test(question) && /\d/.test(wordsOf(candidate.statement)),
      lacksFigure: ASKS_FIGURE.test(question) && !run.some((statement) => FIGURE.test(wordsOf(statement))),
    };
  };
  const likeliest = candidates.slice(0, STATEMENTS).map(describe);
  if (!isReadable(question) || likeliest.length === 0) return likeliest;

  const scoreRuns = async (assessments: Assessment[]) => {
    const texts = assessments.map(({ run, statement }) => textOf(run, statement.headings.slice(-1)));
    const logits = await reranker.score(question, texts, call);
    return assessments.map((assessment, at) => ({ assessment, logit: logits[at] as number }));
  };
  const scored = await scoreRuns(likeliest);

  const byLogit = scored.toSorted((a, b) => b.logit - a.logit).map(({ assessment }) => assessment.setting);
  const settings = [...new Set([byLogit[0], likeliest[0]?.setting, ...byLogit] as Setting[])].slice(0, PASSAGES);
  const passages = settings.map(({ statements }) => {
    const { capture, headings } = statements[0] as Statement;
    return textOf(statements, [capture.title ?? '', ...headings.slice(-2)]);
  });
  const logits = await reranker.score(question, passages, call);

  const best = settings[logits.indexOf(Math.max(...logits))];
  const rest = candidates.slice(STATEMENTS).filter(({ setting }) => setting === best);
  scored.push(...(await scoreRuns(rest.slice(0, FROM_BEST_PASSAGE).map(describe))));

  return scored.map(({ assessment, logit }) => {
    // A passage that was not read is taken to be no better than its statement, or than any that was read.
    const passage = logits[settings.indexOf(assessment.setting)] ?? Math.min(logit, ...logits);
    return { ...assessment, logits: { run: logit, passage } };
  });
}
