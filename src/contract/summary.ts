import type { ClaimReport, Report, Summary } from './report.js';

export function summarise(claims: readonly ClaimReport[]): Summary {
  const summary: Summary = { claims: claims.length, verified: 0, quoted: 0, unverified: 0, rejected: 0, flagged: 0 };
  for (const { verdict, flagged, exception } of claims) {
    if (exception) summary.excepted = (summary.excepted ?? 0) + 1;
    summary[verdict]++;
    if (flagged) summary.flagged++;
  }
  return summary;
}

/** One report from several, in order. */
export function mergeReports(reports: readonly Report[]): Report {
  const claims = reports.flatMap((report) => report.claims);
  const skipped = reports.flatMap((report) => report.skipped ?? []);
  return { summary: summarise(claims), claims, ...(skipped.length > 0 && { skipped }) };
}

export interface PassOptions {
  /** Fail on flags too. */
  strict?: boolean;
  /** The mildest verdict that fails. Default `unverified`. */
  failOn?: 'unverified' | 'rejected';
}

/** Whether a report passes. One that checked nothing never does. */
export function passes({ claims }: Report, { strict = false, failOn = 'unverified' }: PassOptions = {}): boolean {
  const fails = ({ verdict, flagged }: ClaimReport) =>
    verdict === 'rejected' || verdict === failOn || (strict && flagged);
  return claims.length > 0 && !claims.some((claim) => fails(claim) && !claim.exception);
}
