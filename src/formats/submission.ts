import type { Citation, Claim, Delivery } from '../contract/claim.js';
import { CitewireError } from '../contract/errors.js';
import type { Location } from '../contract/report.js';
import { checkLimit } from './limits.js';

export interface ImportOptions {
  /** The name that findings carry. Its extension is only a hint of the format. */
  file?: string;
}

/** A JSON value and where it stood. A line that was not JSON has `invalid` instead. */
export interface Item {
  value?: unknown;
  location?: Location;
  invalid?: Claim;
}

/** As much of something unreadable as is shown in place of its claim. */
const EXCERPT = 500;
const REDIRECT = /^https:\/\/vertexaisearch\.cloud\.google\.com\/grounding-api-redirect\//;

export function unreadable(cause: string, { file, line }: Location = {}): CitewireError {
  const place = [file, line && `line ${line}`].filter(Boolean).join(', ');
  return new CitewireError('invalid_input', place ? `${place}: ${cause}` : cause);
}

/** Stands for a row, line or item that could not be read, so that it fails in the report and does not vanish. */
export function invalidClaim(written: string, message: string, location?: Location): Claim {
  const claim = written.trim().slice(0, EXCERPT);
  return { claim, citations: [], observations: [{ code: 'invalid_claim', message }], ...(location && { location }) };
}

/** Marks a provider's redirect as such. Its title is the real source's domain, and so names the publisher. */
export function describeSource(citation: Citation): Citation {
  if (!REDIRECT.test(citation.url)) return citation;
  const { title, ...rest } = citation;
  return { ...rest, opaque: true, ...(title && (/^\S+\.\S+$/.test(title) ? { publisher: title } : { title })) };
}

/** Joins submissions in order. Their answers become one text, and each claim keeps the sources of its own. */
export function mergeSubmissions(submissions: Delivery[]): Delivery {
  if (submissions.length === 1) return submissions[0] as Delivery;
  const merged: Required<Delivery> = {
    claims: [],
    answerClaims: [],
    answer: '',
    carried: [],
    skipped: [],
    parcels: [],
  };
  for (const { claims, answerClaims = [], answer, carried = [], skipped = [], parcels = [] } of submissions) {
    if (answer && merged.answer) merged.answer += '\n\n';
    const shift = merged.answer.length;
    const move = <T extends Location>(at: T): T =>
      at.start === undefined || at.end === undefined ? at : { ...at, start: at.start + shift, end: at.end + shift };
    const moved = <T extends { location?: Location }>(claim: T): T =>
      answer && claim.location ? { ...claim, location: move(claim.location) } : claim;
    for (const claim of claims) merged.claims.push(moved(claim));
    for (const claim of answerClaims) merged.answerClaims.push(moved(claim));
    for (const capture of carried) merged.carried.push(capture);
    for (const parcel of parcels) merged.parcels.push(parcel);
    for (const each of skipped) merged.skipped.push(move(each));
    merged.answer += answer ?? '';
    checkLimit('claims', merged.claims.length);
  }
  const { claims, ...rest } = merged;
  return { claims, ...Object.fromEntries(Object.entries(rest).filter(([, value]) => value.length > 0)) };
}
