// One changed word in a long claim moves the model too little, since all the rest agrees. Code looks for such words.
import type { Pair } from '../pair.js';
import { flippedDenial, onlySupposed } from './denial.js';
import { reversedWord } from './direction.js';
import { replacedName, type StrangeName, strangeNames } from './names.js';
import { addedTime } from './time.js';

export function strangeNamesOf({ hypothesis, premise, selections }: Pair): StrangeName[] {
  return strangeNames(hypothesis, premise, (term) => selections.some(({ view }) => view.postings.has(term)));
}

/** Says where a claim departs from its evidence by a name, a denial, a direction, a time or a dropped "if", if it does. */
export function departureIn(pair: Pair): string | undefined {
  const { hypothesis, premise } = pair;
  return (
    replacedName(strangeNamesOf(pair)) ??
    flippedDenial(hypothesis, premise) ??
    reversedWord(hypothesis, premise) ??
    onlySupposed(hypothesis, premise) ??
    addedTime(hypothesis, premise)
  );
}
