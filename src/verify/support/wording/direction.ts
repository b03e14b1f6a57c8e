import { quoted, type Word, wordSet, wordsIn } from '../words.js';
import { likeness } from './place.js';

/** Each line has two sides that exclude each other. */
const OPPOSITES = [
  'rise rose risen increase grow grew gain raise up higher more above/fall fell drop decrease decline shrink reduce cut down lower less fewer below',
  'highest largest biggest most greatest/lowest smallest least fewest',
  'high large big larger bigger/low small smaller',
  'before earlier early/after later late',
  'first earliest/last final latest',
  'win won/lose lost',
  'good better best positive improve/bad worse worst negative worsen',
  'north northern/south southern',
  'east eastern/west western',
  'older oldest elder/younger youngest',
  'buy bought/sell sold',
  'import/export',
  'open opened/close closed',
  'begin began start/end ended',
  'accept approve allow/reject forbid ban',
  'strong/weak',
  'success/failure',
  'minimum/maximum',
  'mean/median',
  'gross/net',
].map((line) => line.split('/').map(wordSet) as [Set<string>, Set<string>]);

const isOn = (side: Set<string>, { text }: Word) =>
  [/$/, /[ds]$/, /e[ds]$|ing$/].some((ending) => side.has(text.toLowerCase().replace(ending, '')));

/** What follows the "than" of a comparison. "A is less than B" agrees with "B is more than A". */
function comparedWith(words: Word[], word: Word): string | undefined {
  const after = words.slice(words.indexOf(word) + 1);
  const than = after.slice(0, 6).findIndex(({ text }) => text === 'than');
  return than < 0 ? undefined : after.slice(than).find(({ term }) => term)?.term;
}

/** A word of direction that stands where the source has its opposite. */
export function reversedWord(claimText: string, evidence: string): string | undefined {
  const [claim, source] = [wordsIn(claimText), wordsIn(evidence)];
  for (const [from, word] of claim.entries()) {
    const nearest = (side: Set<string>) =>
      source
        .flatMap((other, at) =>
          isOn(side, other) ? [{ other, fit: likeness(claim, [from, from + 1], source, [at, at + 1]) }] : [],
        )
        .sort((a, b) => b.fit - a.fit)[0];
    const sides = OPPOSITES.find((pair) => pair.some((side) => isOn(side, word)));
    if (!sides) continue;
    const [own, opposite] = isOn(sides[0], word) ? sides : [sides[1], sides[0]];
    const against = nearest(opposite);
    // A claim with both words compares the two, in whichever order.
    if (!against || against.fit < 1 || claim.some((other) => other.term && other.term === against.other.term)) continue;
    if (comparedWith(claim, word) !== comparedWith(source, against.other)) continue;
    if (against.fit > (nearest(own)?.fit ?? 0))
      return `The claim says ${quoted(word.text)} where the source says ${quoted(against.other.text)}.`;
  }
  return undefined;
}
