import { quoted, type Word, wordsIn } from '../words.js';
import { likeness, phrase, runs } from './place.js';

/** A name of the claim that its evidence lacks, with the name that the evidence has most nearly in its place. */
export interface StrangeName {
  name: string;
  other: string;
  /** How well the words around the two agree. */
  fit: number;
  /** A forename may be short for another, and a name that the source has elsewhere may be this one's other name. */
  isExcusable: boolean;
  isElsewhere: boolean;
}

const isCapitalised = (word?: Word) => word !== undefined && word.term !== '' && /^\p{Lu}/u.test(word.text);

/** Words whose capital marks a name, and not only the start of a sentence. */
function namesIn(text: string, words: Word[]): Set<Word | undefined> {
  const opens = ({ start }: Word) => /(?:^|[.!?:])\W*$/.test(text.slice(Math.max(0, start - 5), start));
  return new Set(words.filter((word, at) => isCapitalised(word) && (!opens(word) || isCapitalised(words[at + 1]))));
}

/** "US" and "United States", "Canada" and "Canadian", "Chris" and "Christopher". */
function areOneName(ours: Word[], theirs: Word[]): boolean {
  const abbreviates = (short: Word[], long: Word[]) =>
    short.some(({ text }) =>
      long
        .map((word) => word.text[0])
        .join('')
        .includes(text.replace(/s$/, '')),
    );
  const beginAlike = ours.some((a) => theirs.some((b) => a.term.slice(0, 3) === b.term.slice(0, 3)));
  return beginAlike || abbreviates(ours, theirs) || abbreviates(theirs, ours);
}

/** `isKnown` says whether the source has a term anywhere. */
export function strangeNames(claimText: string, evidence: string, isKnown: (term: string) => boolean): StrangeName[] {
  const [claim, source] = [wordsIn(claimText), wordsIn(evidence)];
  const [ours, theirs] = [namesIn(claimText, claim), namesIn(evidence, source)];
  const [claimed, present] = [claim, source].map((words) => new Set(words.map(({ term }) => term))) as [
    Set<string>,
    Set<string>,
  ];
  const others = runs(source, (word) => isCapitalised(word) && !claimed.has(word.term));
  return runs(claim, (word) => ours.has(word) && !present.has(word.term)).flatMap((place) => {
    const name = claim.slice(...place);
    const candidates = others.map((at) => ({ other: source.slice(...at), fit: likeness(claim, place, source, at) }));
    const [best] = candidates
      .filter(({ other, fit }) => theirs.has(other[0]) || fit >= 1)
      .sort((a, b) => b.fit - a.fit);
    if (!best || candidates.some(({ other, fit }) => fit >= best.fit && areOneName(name, other))) return [];
    const isElsewhere = name.every(({ term }) => isKnown(term));
    const isForename = ours.has(claim[place[1]]) && !ours.has(claim[place[0] - 1]);
    return [
      {
        name: phrase(name),
        other: phrase(best.other),
        fit: best.fit,
        isExcusable: isElsewhere || isForename,
        isElsewhere,
      },
    ];
  });
}

/** A name that stands plainly where the source has another. */
export function replacedName(names: StrangeName[]): string | undefined {
  const found = names.find(({ fit, isExcusable }) => fit >= (isExcusable ? 1.5 : 1));
  return found && `The claim says ${quoted(found.name)} where the source says ${quoted(found.other)}.`;
}
