import type { Capture } from '../contract/capture.js';
import type { SourceLookup } from './source-resolver.js';

export const isConfirmed = (capture: Capture): boolean => !capture.unconfirmed;

const ONLY_LISTED = "Its text is only in a tool's listing, where another page could have put it.";

/** Leaves in `captures` only what can be evidence. `why` says what kept the source itself from being read. */
export function setApart(lookup: SourceLookup, why = ''): SourceLookup {
  if (lookup.status !== 'found' || lookup.captures.every(isConfirmed)) return lookup;
  const captures = lookup.captures.filter(isConfirmed);
  if (captures.length === 0) return { status: 'unavailable', reason: `${ONLY_LISTED} ${why}`.trim() };
  const unconfirmed = [...(lookup.unconfirmed ?? []), ...lookup.captures.filter((capture) => capture.unconfirmed)];
  return { ...lookup, captures, unconfirmed };
}
