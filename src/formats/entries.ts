import type { Claim, OfferedEnvelope, Submission } from '../contract/claim.js';
import { isCitationRequest, isCitewireData, isRecord, looksLikeEnvelope } from '../contract/recognise.js';
import type { Location } from '../contract/report.js';
import { isClaimRow, readClaimRow } from './claim-list.js';
import { checkLimit } from './limits.js';
import type { ProseSubmission } from './markdown/index.js';
import type { Answer } from './providers/answer.js';

/** A claim that comes as data, and not as a sentence of an answer. */
export type Entry = Claim | OfferedEnvelope;

export const isProtocolData = (value: unknown): boolean => isCitewireData(value) || isCitationRequest(value);

export const isSignedEvidence = (value: unknown): boolean =>
  isCitewireData(value) && (value.citewire === 'receipt' || value.citewire === 'capture');

/** Refuses what would overflow the stack of whoever walks it next. A value that contains itself ends here too. */
export function checkNesting(value: unknown, depth = 1): void {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return;
  checkLimit('nesting', depth);
  for (const each of Array.isArray(value) ? value : Object.values(value)) checkNesting(each, depth + 1);
}

export function entryOf(value: unknown, location?: Location): Entry | undefined {
  if (looksLikeEnvelope(value)) return { envelope: value, ...(location && { location }) };
  if (!isRecord(value)) return undefined;
  if ('envelope' in value) return { envelope: value.envelope, ...(location && { location }) };
  return isClaimRow(value) ? readClaimRow(value, location) : undefined;
}

/** The envelopes and claims within a value, wherever its sender or a bridge has put them. */
export function entriesIn(data: unknown, location: Location | undefined, found: Entry[] = []): Entry[] {
  if (typeof data !== 'object' || data === null || isCitewireData(data)) return found;
  const entry = 'claim' in data || looksLikeEnvelope(data) ? entryOf(data, location) : undefined;
  if (entry) found.push(entry);
  else for (const each of Object.values(data)) entriesIn(each, location, found);
  return found;
}

const ANSWER_FIELD = /^(?:(?:final_?)?answer|text|content|summary|response|report)$/i;

/** The prose of structured output, such as `{ answer, citations }`. Its citations must not vouch for it unread. */
export function proseBeside(data: unknown): string {
  if (!isRecord(data) || 'claim' in data) return '';
  const fields = Object.entries(data).filter(([name, value]) => ANSWER_FIELD.test(name) && typeof value === 'string');
  return fields.map(([, text]) => text).join('\n\n');
}

export async function importAnswer(answer: Answer, location?: Location): Promise<ProseSubmission> {
  if (answer.text.trim() === '') return { claims: [] };
  const { importAnnotated } = await import('./markdown/index.js');
  const prose = importAnnotated(answer, location);
  // A line of the answer is not a line of the JSON file that holds it.
  const places = location?.line ? [...prose.claims.map((claim) => claim.location), ...(prose.skipped ?? [])] : [];
  for (const place of places) if (place) place.line = location?.line;
  return answer.carried.length > 0 ? { ...prose, carried: answer.carried } : prose;
}

/** Text beside envelopes is checked against them; text alone stands on its own citations. */
export function withEntries(entries: Entry[], prose: Submission): Submission {
  if (entries.length === 0) return prose;
  return { ...prose, claims: entries, ...(prose.claims.length > 0 && { answerClaims: prose.claims as Claim[] }) };
}
