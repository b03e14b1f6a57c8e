// One changed word in a long claim moves the model too little, since all the rest agrees. Code looks for such words.
import type { Pair } from '../pair.js';
import { misreadCell } from './cells.js';
import { flippedDenial, onlySupposed } from './denial.js';
import { reversedWord } from './direction.js';
import { otherMeasure } from './measure.js';
import { replacedName, type StrangeName, strangeNames } from './names.js';
import { droppedQualifier } from './qualifier.js';
import { addedTime } from './time.js';

export function strangeNamesOf({ hypothesis, premise, selections }: Pair): StrangeName[] {
  return strangeNames(hypothesis, premise, (term) => selections.some(({ view }) => view.postings.has(term)));
}

/** Says where a claim departs from its evidence by a name, a denial, a direction, a time, a qualifier, a measure or a cell. */
export function departureIn(pair: Pair): string | undefined {
  const { claim, hypothesis, premise, selections } = pair;
  return (
    replacedName(strangeNamesOf(pair)) ??
    flippedDenial(hypothesis, premise) ??
    reversedWord(hypothesis, premise) ??
    onlySupposed(hypothesis, premise) ??
    addedTime(hypothesis, premise) ??
    droppedQualifier(claim, premise) ??
    // The hypothesis has the source's figures in place of the claim's, which would hide a dropped "up to".
    otherMeasure(claim, premise) ??
    misreadCell(claim, selections)
  );
}
