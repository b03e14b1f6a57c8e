import type { Capture } from '../../contract/capture.js';
import type { ClaimReport, Report, Verdict } from '../../contract/report.js';
import { html, type Markup } from '../markup.js';
import { passes } from '../wording.js';

export interface ReportView {
  report: Report;
  /** The text that the report's locations point into. It gives the claims their paragraphs and headings. */
  answer?: string;
  /** The captures that the report names. They give each passage its surroundings. */
  captures?: Iterable<Pick<Capture, 'sha256' | 'text'>>;
  /** The question, or the name of the file that was checked. */
  title?: string;
  /** How to show a source's URL, such as a file's as a relative path. */
  showUrl?: (url: string) => string;
}

export type Status = Verdict | 'flagged' | 'accepted';

/** Each status has a sign and a name as well as a colour. */
export const STATUSES: Record<Status, { sign: string; name: string; meaning: string }> = {
  verified: { sign: '✓', name: 'Verified', meaning: 'The source has the passage, and the passage supports the claim.' },
  quoted: {
    sign: '“',
    name: 'Quoted',
    meaning: 'The source has the quote. Whether it supports the claim was not judged.',
  },
  unverified: { sign: '?', name: 'Unverified', meaning: 'The claim could not be confirmed. It may still be true.' },
  rejected: { sign: '✕', name: 'Rejected', meaning: 'There is evidence of a fault in this citation.' },
  flagged: { sign: '⚑', name: 'Flagged', meaning: 'Something about it deserves a look.' },
  accepted: { sign: '✎', name: 'Accepted', meaning: 'A reviewer accepted it as it is.' },
};

export function statusesOf({ verdict, flagged, exception }: ClaimReport): Status[] {
  return [verdict, ...(flagged ? ['flagged' as const] : []), ...(exception ? ['accepted' as const] : [])];
}

export const needsAttention = (claim: ClaimReport): boolean => !passes(claim) && !claim.exception;

export const sign = (status: Status): Markup =>
  html`<i class="sign ${status}" aria-hidden="true">${STATUSES[status].sign}</i>`;

export const badge = (status: Status): Markup =>
  html`<span class="badge ${status}">${sign(status)}${STATUSES[status].name}</span>`;

const MOST_LINKS = 12;

/** Links to claims, by their indices. */
export function claimLinks(indices: number[]): Markup {
  const links = indices
    .slice(0, MOST_LINKS)
    .map(
      (index) => html`<a class="number" href="#claim-${index + 1}" aria-label="Claim ${index + 1}">${index + 1}</a> `,
    );
  return html`${links}${indices.length > MOST_LINKS && `and ${formatCount(indices.length - MOST_LINKS)} more`}`;
}

const numbers = new Intl.NumberFormat('en-US');
export const formatCount = (count: number): string => numbers.format(count);
export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

/** The date as it was written: converting a timestamp to the reader's zone could shift the day. */
export function formatDate(iso: string): string {
  const [, year, month, day] = /^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?:T|$)/.exec(iso) ?? [];
  return year ? [day && Number(day), MONTHS[Number(month) - 1], year].filter(Boolean).join(' ') : iso;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
