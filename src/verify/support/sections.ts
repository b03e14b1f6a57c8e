import type { SourceView } from './source-view.js';
import { headingsAbove, type Unit } from './units.js';
import { termsOf } from './words.js';

/** The years and versions of a heading. A section number such as "3.2" is neither. */
const editionsIn = (heading: string): string[] =>
  heading.match(/\b(?:19|20)\d\d\b|\d+(?:\.\d+){2,}|(?<=\b(?:v|version |release ))\d+\.\d+/gi) ?? [];

const wordingOf = ({ text }: Unit) => [...termsOf(text)].filter((term) => !/\d/.test(term)).join(' ');

/**
 * Leaves out passages that stand under the wrong one of two parallel headings: under "2024" for a claim about 2025, or
 * under "Asia" where "Europe" has the same sentence. Their words fit the claim, but they are about something else.
 */
export function inNamedSections({ capture, units }: SourceView, claim: string, chosen: number[]): number[] {
  const claimed = new Set([...termsOf(claim), ...editionsIn(claim)]);
  const passages = chosen.map((index) => {
    const unit = units[index] as Unit;
    return { index, unit, path: headingsAbove(capture, unit.start + 1) };
  });
  type Passage = (typeof passages)[number];

  function displaces(rival: Passage, { unit, path }: Passage): boolean {
    const fork = path.findIndex((heading, depth) => heading !== rival.path[depth]);
    const [own, other] = [path[fork], rival.path[fork]];
    if (own === undefined || other === undefined) return false;
    const areTwins = wordingOf(unit) === wordingOf(rival.unit);
    const labelsOf = (heading: string) => (areTwins ? [...termsOf(heading)] : editionsIn(heading));
    const [ours, theirs] = [labelsOf(own), labelsOf(other)];
    const named = (labels: string[], shared: string[]) =>
      labels.filter((label) => claimed.has(label) && !shared.includes(label));
    const wanted = named(theirs, ours);
    return (
      ours.length > 0 &&
      wanted.length > 0 &&
      named(ours, theirs).length === 0 &&
      !wanted.some((label) => unit.text.toLowerCase().includes(label))
    );
  }
  return passages.filter((own) => !passages.some((rival) => displaces(rival, own))).map(({ index }) => index);
}
