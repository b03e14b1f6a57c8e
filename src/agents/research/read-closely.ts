import type { Reader } from '../../judge/index.js';
import type { Work } from '../../verify/support/types.js';
import type { Assessment } from './assess.js';
import { oddsOf, ranking, rankOf } from './select.js';
import type { Statement } from './statements.js';
import { isSentence, leadOf, placeOf, wordsOf } from './wording.js';

/** Outside these log-odds, the reader seldom changes the outcome. */
const DOUBT = { above: -4, below: 2.5 };
/** A passage costs the reader some 100 ms, so a second is read only if it ranks close and the first is not clear. */
const MOST_PASSAGES = 2;
const CLOSE = 2.5;
const CLEAR = 3;
/** The reader's log-odds count up to this, either way. A statement that it did not read gets the lowest. */
const LIMIT = 10;
/** The reader knows only English, and only questions. */
const ENGLISH_QUESTION = /\b(?:what|when|where|which|who|whom|whose|why|how|is|are|were|does|did|can|should|the)\b/i;

/** Where the reranker leaves doubt, has the reader look for the answer itself in the best passages. */
export async function readClosely(
  question: string,
  assessments: Assessment[],
  reader: Pick<Reader, 'read'>,
  work: Work,
): Promise<Assessment[]> {
  const ranked = ranking(assessments);
  const [best] = ranked;
  const doubtful = best?.logits && oddsOf(best) > DOUBT.above && oddsOf(best) < DOUBT.below;
  if (!doubtful || !ENGLISH_QUESTION.test(question)) return assessments;

  const close = ranked.filter((other) => rankOf(best) - rankOf(other) <= CLOSE);
  const readings = new Map<Statement, number>();
  for (const { statements } of [...new Set(close.map(({ setting }) => setting))].slice(0, MOST_PASSAGES)) {
    const first = statements[0] as Statement;
    const opening = `${placeOf([first.capture.title ?? '', ...first.headings.slice(-2)])} ${leadOf(first)}`.trim();
    const lines = statements.map(wordsOf);
    const logits = (await reader.read(question, opening ? [opening, ...lines] : lines, work)).slice(-lines.length);
    for (const [at, statement] of statements.entries()) readings.set(statement, logits[at] as number);
    if (Math.max(...logits) >= CLEAR) break;
  }
  return assessments.map((assessment) => {
    const logit = readings.get(assessment.statement);
    // The reader learnt on sentences. That it finds nothing in a table row or a list says little.
    if (logit !== undefined && logit < 0 && !isSentence(assessment.statement)) return assessment;
    return { ...assessment, reading: Math.min(LIMIT, Math.max(-LIMIT, logit ?? -LIMIT)) };
  });
}
