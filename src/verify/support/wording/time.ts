import { quoted, stem, wordsIn } from '../words.js';

const RELATIVE = /\b(?:(?:last|next) (?:year|quarter|month|week)|yesterday|tomorrow)\b/i;
const FUTURE =
  /\b(?:will|would|shall|may|might|could|can|should|going to|set to|due to|(?:plan|expect|forecast|project|predict|schedul|intend|aim)\w*)\b|['’]ll\b/i;
const IRREGULAR: Record<string, string> = {
  rose: 'rise',
  fell: 'fall',
  grew: 'grow',
  won: 'win',
  lost: 'lose',
  sold: 'sell',
  bought: 'buy',
  began: 'begin',
  left: 'leave',
  paid: 'pay',
};

/** A time that the claim gives and the source does not: "last year" with no year in sight, or "will" for a past event. */
export function addedTime(claim: string, evidence: string): string | undefined {
  const relative = RELATIVE.exec(claim)?.[0];
  if (relative && !evidence.toLowerCase().includes(relative.toLowerCase()) && !/\b(?:19|20)\d\d\b/.test(evidence)) {
    return `The claim says ${quoted(relative)}; the source gives no such time.`;
  }
  const [future, verb] = /\bwill (?!be\b|have\b)([a-z]+)/.exec(claim) ?? [];
  if (!future || !verb || FUTURE.test(evidence)) return undefined;
  const past = wordsIn(evidence).find(
    ({ text, term }) => IRREGULAR[text] === verb || (text.endsWith('ed') && term === stem(verb)),
  );
  return past && `The claim says ${quoted(future)} where the source says ${quoted(past.text)}.`;
}
