import { splitSentences } from '../../text/sentences.js';
import type { ClaimCheck } from './check.js';

export const cited: ClaimCheck = ({ citations, observations = [], inAnswer }) => {
  if (citations.length > 0 || observations.length > 0) return;
  return { code: 'uncited', message: inAnswer ? 'No envelope makes this claim.' : 'The claim has no source.' };
};

export const confident: ClaimCheck = ({ confidence }, { policy }) => {
  if (confidence === undefined || confidence >= policy.min_confidence) return;
  return { code: 'low_confidence', message: `Confidence ${confidence} is under ${policy.min_confidence}.` };
};

/** A sentence that opens like this leans on the one before it, and the two make one claim. */
const LEANS_BACK = /^(?:It|Its|They|Their|He|His|She|Her|Th(?:is|at|ese|ose)|Such|Both|There|Then|But|However)\b/;

export const single: ClaimCheck = ({ claim, envelope }) => {
  if (envelope === undefined || !/[.!?。！？\n][^.]/.test(claim)) return;
  const sentences = splitSentences(claim).map(({ start, end }) => claim.slice(start, end));
  if (sentences.length < 2 || (sentences.length === 2 && LEANS_BACK.test(sentences[1] as string))) return;
  return {
    code: 'compound_claim',
    message: `The envelope holds ${sentences.length} sentences. It should hold one claim.`,
  };
};
