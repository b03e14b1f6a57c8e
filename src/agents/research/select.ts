import { termsOf } from '../docs/terms.js';
import type { Assessment } from './assess.js';
import type { Statement } from './statements.js';
import { isSentence, wordsOf } from './wording.js';

/** A run of statements that is to be one claim. */
export interface Choice {
  run: Statement[];
  /** The estimated chance that it answers the question. */
  confidence: number;
}

// The weights and bars here come from the retrieval benchmark: see docs/figures/ask.md.

/** Under these log-odds, the documents hold no answer. */
const ANSWERS = -0.95;
/** A language model can tell for itself that a passage is no answer, so it is shown weaker ones too. */
const WORTH_READING = -5.5;
/** Set by judgement: a question about something that the documents never name is almost never answered there. */
const STRANGER = 4.5;
/** A statement that ranks within this of the best may as well be the answer. Sentences of one passage get more room. */
const TIE = { sentences: 2, others: 1.3 };
/** The weight of the reader's log-odds, more (by judgement) for a find among few passages, and when they settle which sentence it is. */
const READING = { weight: 0.15, amongFew: 0.45, sure: 5, lead: 3 };
/** Unless a model is sure of the best statement, the answer may be next to it, or elsewhere in its passage. */
const NEIGHBOUR = { unsureBelow: 7.5, gap: 5 };
const SAME_PASSAGE = { unsureBelow: 6, gap: 4.5 };
/** Two statements with the same figures and this share of their terms in common say the same. */
const REPEAT = 0.8;

/** Orders statements. */
export function rankOf({ logits, overlap, lacksFigure, namesStranger, reading = 0 }: Assessment): number {
  if (!logits) return 12 * overlap;
  const models = 0.33 * logits.run + 0.25 * logits.passage + READING.weight * reading;
  return models + 2.5 * overlap - Number(lacksFigure) - 2 * Number(namesStranger);
}

/** The log-odds that a statement answers the question. By words alone, even odds need some two fifths of them. */
export function oddsOf({ logits, overlap, names, namesStranger, fewRivals, reading = 0 }: Assessment): number {
  if (!logits) return 10 * overlap - 4;
  const weight = fewRivals && reading > 0 ? READING.amongFew : READING.weight;
  const models = 0.17 * logits.run + 0.29 * logits.passage + weight * reading;
  return models + 4.4 * overlap + 0.95 * names - STRANGER * Number(namesStranger) - 3.15;
}

function repeats(a: Statement[], b: Statement[]): boolean {
  const [first, second] = [a, b].map((run) => run.map(wordsOf).join(' ')) as [string, string];
  const marks = (text: string) => text.match(/\d+|\b(?:not|no|never)\b|n['’]t/gi)?.join();
  if (marks(first) !== marks(second)) return false;
  const [ours, theirs] = [new Set(termsOf(first)), new Set(termsOf(second))];
  return [...ours].filter((term) => theirs.has(term)).length >= REPEAT * Math.max(ours.size, theirs.size);
}

/** Takes assessments in order. Runs that share a sentence become one, and a repeat is passed over. */
function gather(ranked: Assessment[], limit: number): Choice[] {
  const choices: Choice[] = [];
  for (const assessment of ranked) {
    const { run } = assessment;
    const touched = choices.filter((choice) => choice.run.some((statement) => run.includes(statement)));
    const [joined] = touched;
    if (joined && touched.length === 1) {
      joined.run = [...new Set([...joined.run, ...run])].sort((a, b) => a.start - b.start);
    } else if (!joined && !choices.some((choice) => repeats(choice.run, run))) {
      if (choices.length === limit) break;
      choices.push({ run, confidence: Number((1 / (1 + Math.exp(-oddsOf(assessment)))).toFixed(3)) });
    }
  }
  return choices;
}

export const ranking = (assessments: Assessment[]) => assessments.toSorted((a, b) => rankOf(b) - rankOf(a));

/** The few statements that answer the question, the best first. None, if the documents hold no answer. */
export function selectAnswer(assessments: Assessment[], limit: number): Choice[] {
  const ranked = ranking(assessments);
  const [best] = ranked;
  // Whether there is an answer is one question, and in which sentence another: the models need not agree on that.
  const reading = Math.max(best?.reading ?? 0, ...assessments.flatMap((other) => other.reading ?? []));
  if (!best || oddsOf({ ...best, reading }) < ANSWERS) return [];
  const contends = (other: Assessment) => {
    const gap = rankOf(best) - rankOf(other);
    if (other.setting !== best.setting) return gap <= TIE.others && oddsOf(other) >= ANSWERS;
    // Table rows, list items and bare lines do not carry on from each other, as sentences do.
    if (!best.logits || [best, other].some(({ statement }) => !isSentence(statement))) return gap <= TIE.others;
    const [found = 0, rival = 0] = [best.reading, other.reading];
    if (found >= READING.sure && found - rival >= READING.lead) return false;
    if (gap <= TIE.sentences) return true;
    if (best.givesFigure && best.logits.run >= SAME_PASSAGE.unsureBelow) return false;
    const adjacent = other.statement.previous === best.statement || best.run[0]?.previous === other.statement;
    const bar = adjacent ? NEIGHBOUR : SAME_PASSAGE;
    return best.logits.run < bar.unsureBelow && gap <= bar.gap;
  };
  return gather(ranked.filter(contends), limit);
}

/** The statements to show a language model, the best first. */
export function selectReading(assessments: Assessment[], limit: number): Choice[] {
  const ranked = ranking(assessments).filter((assessment) => oddsOf(assessment) >= WORTH_READING);
  return gather(ranked, limit);
}
