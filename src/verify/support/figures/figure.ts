import type { Span } from '../../../contract/capture.js';
import type { Unit } from './units.js';

/** How a figure relates to the true value. For dates, `over` is "after" and `under` is "before". */
export type Bound = 'exact' | 'about' | 'nearly' | 'over' | 'atLeast' | 'under' | 'atMost';

export interface Quantity {
  value: number;
  /** The worth of the last digit that was written: 100,000 for "4.2 million". */
  step: number;
  unit?: Unit;
  /** Whether a word or letter gave the scale, as in "4.2 million". */
  scaled?: boolean;
  ordinal?: boolean;
  /** The stem of the word that follows a figure with no unit: what it counts. */
  noun?: string;
}

/** A stretch of the calendar. Days are written as month × 100 + day. */
export interface Period {
  years?: [first: number, last: number];
  days?: [first: number, last: number];
  weekday?: number;
}

/** A figure in a text. It may have several readings: "2000" is a year and a quantity, "3/4/2026" is two dates. */
export interface Figure extends Span {
  /** As written, with its bound and unit. */
  text: string;
  bound: Bound;
  quantities: Quantity[];
  periods: Period[];
  /** A label that is compared letter for letter, such as a version or a model number. */
  code?: string;
  /** As often a turn of speech as a figure ("one", "first"): it fails only where the source has another in its place. */
  weak?: boolean;
}

/** A figure with the words around it, each weighed by how near it stands. They say what the figure is a figure of. */
export interface PlacedFigure extends Figure {
  context: Map<string, number>;
}

export function figureAt(text: string, start: number, end: number, readings: Partial<Figure>): Figure {
  return { start, end, text: text.slice(start, end), bound: 'exact', quantities: [], periods: [], ...readings };
}
