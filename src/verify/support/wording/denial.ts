import { NEGATION, quoted, termsOf, type Word, wordSet, wordsIn } from '../words.js';
import { likeness, type Place, phrase } from './place.js';

const DENIALS = wordSet('not never no cannot t neither nor none');
/** Other ways to deny something, with which one side may restate the other's "not". */
const DENIES =
  /^(?:without|nothing|nobody|instead|rather|unlike|except|hardly|rarely|(?:fail|lack|refus|declin|den[iy]|reject|avoid|prevent|bann|forb|prohibit|exclud|absen|stop|free|wrong|fals|impossib|illegal|insufficien|ineffect|inab|incap|inconcl|optional)\w*|(?:un(?!der|i[otvq]|til)|non|dis[alb])\w{3,}|\w{3,}less)$/i;
/** This much of the same wording around a denial shows that both sides speak of the same thing. */
const SAME_PLACE = 1.5;

const isNegative = ({ text }: Word) => DENIALS.has(text.toLowerCase()) || DENIES.test(text);
const deniesNear = (words: Word[], at: number, reach: number) =>
  words.slice(Math.max(0, at - reach), at + 3).some(isNegative);

/** The places of plain denials. "Not only" and "whether or not" deny nothing. */
function denialsIn(words: Word[]): Place[] {
  return words.flatMap(({ text }, at): Place[] => {
    const isIdiom =
      /^(?:only|just|\d+)$/.test(words[at + 1]?.text ?? '') || (words[at - 1]?.text === 'or' && !words[at + 1]?.term);
    if (!DENIALS.has(text.toLowerCase()) || isIdiom || (text.length === 1 && !/n$/.test(words[at - 1]?.text ?? '')))
      return [];
    return [[at, at + 1]];
  });
}

/** A denial in one text where the other has the same words and none. */
function droppedDenial(denying: Word[], other: Word[]): Place | undefined {
  return denialsIn(denying).find((place) => {
    const best = (places: Place[]) => Math.max(0, ...places.map((at) => likeness(denying, place, other, at)));
    const stated = best(other.flatMap((_, at): Place[] => (deniesNear(other, at, 5) ? [] : [[at, at]])));
    return stated >= SAME_PLACE && stated > best(denialsIn(other));
  });
}

/** A denial in the claim of a word that the source has only where it denies nothing. */
function addedDenial(claim: Word[], source: Word[]): Place | undefined {
  return denialsIn(claim).find(([, end]) => {
    const term = claim.slice(end, end + 3).find((word) => word.term)?.term;
    const places = source.flatMap((word, at) => (word.term === term ? [at] : []));
    return places.length > 0 && places.every((at) => !deniesNear(source, at, 8));
  });
}

const around = (words: Word[], [start, end]: Place) =>
  quoted(phrase(words.slice(Math.max(0, start - 2), end + 3)).replace(/n t\b/, "n't"));

/** Something that one side denies and the other states, in the same words. */
export function flippedDenial(claimText: string, evidence: string): string | undefined {
  const [claim, source] = [wordsIn(claimText), wordsIn(evidence)];
  const ours = droppedDenial(claim, source) ?? addedDenial(claim, source);
  if (ours) return `The claim says ${around(claim, ours)}; the source has no such denial.`;
  const theirs = droppedDenial(source, claim);
  // The source may state the thing as well, and deny it only of something else.
  const isAlsoStated =
    theirs &&
    source.some((_, at) => !deniesNear(source, at, 5) && likeness(source, theirs, source, [at, at]) >= SAME_PLACE);
  return theirs && !isAlsoStated
    ? `The source says ${around(source, theirs)}; the claim leaves out the denial.`
    : undefined;
}

/** What follows one of these is asked, supposed or disowned, up to the end of its clause. */
const UNASSERTED =
  /\b(?:whether|if|unless|falsely|wrongly|allegedly|rumou?r(?:s|ed)?|myth that|den(?:y|ies|ied) that|no (?:evidence|proof|sign) that)\b[^.,;:]*/gi;

/** A claim that the source mentions only where it does not assert it. */
export function onlySupposed(claim: string, source: string): string | undefined {
  if (claim.search(UNASSERTED) >= 0 || NEGATION.test(claim) || /\b(?:may|might|can|could|would|when)\b/.test(claim))
    return undefined;
  const terms = [...termsOf(claim)];
  const asserted = termsOf(source.replace(UNASSERTED, ''));
  const clause = source.match(UNASSERTED)?.find((words) => {
    const supposed = termsOf(words);
    const held = terms.filter((term) => supposed.has(term));
    return held.length >= 0.75 * terms.length && held.some((term) => !asserted.has(term));
  });
  return clause && `The source does not assert this. It says ${quoted(clause.trim())}.`;
}
