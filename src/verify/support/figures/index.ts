import type { Observation } from '../../../contract/report.js';
import { oversize } from '../claim-size.js';
import { unitsOf } from '../units.js';
import { type FigureMatch, isUnmatched, matchFigures } from './match.js';
import type { StatedFigure } from './stated.js';

function described({ text, header, scale }: StatedFigure): string {
  const notes = [header && `under "${header}"`, scale && `in ${scale}`].filter(Boolean);
  return notes.length > 0 ? `${text} (${notes.join(', ')})` : text;
}

/** The finding for an unmatched figure: the claim's beside the source's. */
export function figureObservation({ figure, rival, elsewhere }: FigureMatch): Observation {
  const other = elsewhere ? ` Its ${described(elsewhere)} is a figure for something else.` : '';
  const message = rival
    ? `The claim says ${figure.text}; the source says ${described(rival)}.${other}`
    : `The claim says ${figure.text}; the passage has no such figure.`;
  return { code: 'number_unmatched', message };
}

/** A finding for each figure of the claim that the evidence neither states nor gives by simple arithmetic. */
export function checkFigures(claim: string, evidence: string): Observation[] {
  const tooLong = oversize(claim);
  if (tooLong) return [tooLong];
  return matchFigures(claim, unitsOf({ text: evidence }))
    .filter(isUnmatched)
    .map(figureObservation);
}
