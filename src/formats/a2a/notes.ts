import type { Claim, Submission } from '../../contract/claim.js';
import { sameWords, wordsKey } from '../../text/same-words.js';

/**
 * A hop that cannot mark a claim where it stands, in a file or in text already streamed, repeats it in a note with the
 * mark. That note is no second claim, while the first is there to be checked.
 */
export function withoutNotes(prose: Submission): Submission {
  const marks = new Set(prose.skipped?.map(({ reason, start = 0 }) => reason === 'verdict mark' && start - 1));
  const claims = prose.claims as Claim[];
  const isMarked = ({ citations, location }: Claim) => citations.length === 0 && marks.has(location?.end ?? -1);
  if (!claims.some(isMarked)) return prose;
  const others = new Map(claims.filter((each) => !isMarked(each)).map(({ claim }) => [wordsKey(claim), claim]));
  const isNote = (each: Claim) => isMarked(each) && sameWords(each.claim, others.get(wordsKey(each.claim)) ?? '');
  return { ...prose, claims: claims.filter((each) => !isNote(each)) };
}
