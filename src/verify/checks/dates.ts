import { DAY, instantOf, lastDayOf } from '../dates.js';
import type { SourceCheck } from './check.js';

/** Time zones and careless clocks account for this much. */
export const LEEWAY = 2 * DAY;

export const possibleDates: SourceCheck = ({ citation: { retrieved_at, publication_date } }, { now }) => {
  if (!retrieved_at) return;
  const retrieved = instantOf(retrieved_at);
  if (retrieved > now + LEEWAY) {
    return { code: 'impossible_date', message: `The retrieval time ${retrieved_at} is in the future.` };
  }
  if (!publication_date || !(retrieved < instantOf(publication_date) - LEEWAY)) return;
  return {
    code: 'impossible_date',
    message: `The source was retrieved at ${retrieved_at}, before its publication on ${publication_date}.`,
  };
};

export const recentPublication: SourceCheck = ({ citation: { publication_date } }, { policy, now }) => {
  if (publication_date === null) return { code: 'undated', message: 'The source has no publication date.' };
  const limit = policy.max_publication_age_days;
  if (!publication_date || !(now - lastDayOf(publication_date) > limit * DAY)) return;
  const age = limit >= 730 ? `${Math.floor(limit / 365)} years` : `${limit} days`;
  return { code: 'stale_publication', message: `The source was published on ${publication_date}, over ${age} ago.` };
};

export const recentRetrieval: SourceCheck = ({ citation: { retrieved_at } }, { policy, now }) => {
  const limit = policy.max_retrieval_age_days;
  if (!retrieved_at || !(now - instantOf(retrieved_at) > limit * DAY)) return;
  return {
    code: 'stale_retrieval',
    message: `The source was retrieved on ${retrieved_at.slice(0, 10)}, over ${limit} days ago.`,
  };
};
