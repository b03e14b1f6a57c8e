import type { ClaimCheck, SourceCheck } from './check.js';
import { cited, confident, single } from './claim.js';
import { possibleDates, recentPublication, recentRetrieval } from './dates.js';
import { sameDate, samePublisher, sameTitle } from './metadata.js';
import { honestType, inMainText, unlistedPublisher } from './provenance.js';

export const CLAIM_CHECKS: readonly ClaimCheck[] = [cited, confident, single];

export const SOURCE_CHECKS: readonly SourceCheck[] = [
  possibleDates,
  honestType,
  recentPublication,
  recentRetrieval,
  sameTitle,
  samePublisher,
  sameDate,
  inMainText,
  unlistedPublisher,
];
