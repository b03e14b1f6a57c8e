import { pointsBack } from '../../text/points-back.js';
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

/** Sentences that lean on the first one make one claim with it, up to this many in all. */
const MOST_SENTENCES = 3;

export const single: ClaimCheck = ({ claim, envelope }) => {
  if (envelope === undefined || !/[.!?。！？\n][^.]/.test(claim)) return;
  const sentences = splitSentences(claim).map(({ start, end }) => claim.slice(start, end));
  if (sentences.length <= MOST_SENTENCES && sentences.slice(1).every(pointsBack)) return;
  return {
    code: 'compound_claim',
    message: `The envelope holds ${sentences.length} sentences. It should hold one claim.`,
  };
};
