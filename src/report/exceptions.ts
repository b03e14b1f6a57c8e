import * as z from 'zod';
import type { FindingCode } from '../contract/codes.js';
import { CitewireError, messageOf } from '../contract/errors.js';
import type { ClaimReport, Report } from '../contract/report.js';
import { summarise } from '../contract/summary.js';
import { sha256 } from '../custody/digest.js';
import { claimText, passes } from './wording.js';

const reason = z.string().regex(/\S/, 'a reason is needed');

const exceptionSchema = z.looseObject({
  claim: z.string(),
  urls: z.array(z.string()),
  findings: z.array(z.string()),
  /** A digest of the quotes and passages that the reviewer saw. */
  evidence: z.string(),
  reason,
  by: z.string().optional(),
});

const fileSchema = z.looseObject({
  citewire_exceptions: z.literal(1, 'this release reads version 1'),
  exceptions: z.array(exceptionSchema),
});

/** A failure that a reviewer accepted. It holds only while the claim, its sources, findings and evidence stay the same. */
export type ReviewedException = z.infer<typeof exceptionSchema>;

type Subject = Pick<ReviewedException, 'claim' | 'urls' | 'findings' | 'evidence'>;

const oneLine = (text = '') => text.replace(/\s+/g, ' ').trim();

/** The findings that keep a claim from passing or, if it passes, its flags. */
function decisiveCodes(claim: ClaimReport): FindingCode[] {
  const decisive = claim.findings.filter(({ severity }) => passes(claim) || severity === 'error');
  return Array.from(new Set(decisive.map(({ code }) => code))).sort();
}

/** A paywall refuses on one run and shows a teaser on the next. Either way the source could not be read. */
const steady = (code: string) => (code === 'capture_incomplete' ? 'source_unavailable' : code);

function subjectOf(claim: ClaimReport): Subject {
  const findings = decisiveCodes(claim);
  // Only the passages count: the rest of a page changes with every advertisement.
  const passages = claim.sources.map(({ quote, evidence = [] }, index) => {
    const cited = quote.match === 'located' ? '' : oneLine(quote.cited ?? quote.text);
    const unread = claim.findings.some(
      ({ code, source }) => steady(code) === 'source_unavailable' && (source ?? index) === index,
    );
    if (unread) return [cited];
    return [
      cited,
      quote.match === 'not_found' ? '' : oneLine(quote.text),
      ...evidence.map(({ text }) => oneLine(text)),
    ];
  });
  const evidence = sha256(JSON.stringify([claim.verdict, passages]));
  return { claim: claimText(claim), urls: claim.sources.map(({ url }) => url), findings, evidence };
}

const citationKey = ({ claim, urls }: Subject) => JSON.stringify([claim, urls]);
const keyOf = (subject: Subject) =>
  `${citationKey(subject)} ${Array.from(new Set(subject.findings.map(steady))).sort()} ${subject.evidence}`;

/** Reads a file of exceptions. An empty text holds none. */
export function parseExceptions(text: string, file = 'The file of exceptions'): ReviewedException[] {
  if (text.trim() === '') return [];
  let value: unknown;
  try {
    value = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (cause) {
    throw new CitewireError('invalid_input', `${file} is not valid JSON: ${messageOf(cause)}`, { cause });
  }
  const result = fileSchema.safeParse(value);
  if (result.success) return result.data.exceptions;
  const [issue] = result.error.issues;
  throw new CitewireError(
    'invalid_input',
    `${file}, at ${z.core.toDotPath(issue?.path ?? []) || 'the top'}: ${issue?.message}.`,
  );
}

export function formatExceptions(exceptions: ReviewedException[]): string {
  return `${JSON.stringify({ citewire_exceptions: 1, exceptions }, null, 2)}\n`;
}

/** Marks the claims that an exception covers; their verdicts stand. `lapsed` are the exceptions that cover none. */
export function applyExceptions(
  report: Report,
  exceptions: ReviewedException[],
): { report: Report; lapsed: ReviewedException[] } {
  const byKey = new Map(exceptions.map((exception) => [keyOf(exception), exception]));
  const used = new Set<string>();
  const claims = report.claims.map(({ exception: _, ...claim }): ClaimReport => {
    const key = claim.findings.length > 0 ? keyOf(subjectOf(claim)) : '';
    const exception = byKey.get(key);
    if (!exception) return claim;
    used.add(key);
    return { ...claim, exception: { reason: exception.reason, ...(exception.by && { by: exception.by }) } };
  });
  const lapsed = exceptions.filter((exception) => !used.has(keyOf(exception)));
  return { report: { ...report, summary: summarise(claims), claims }, lapsed };
}

export interface AcceptOptions {
  reason: string;
  by?: string;
  /** Accept the claims that have no other findings than these. Without it: every unverified claim, and no rejected one. */
  codes?: readonly FindingCode[];
  /** Those already in the file. All are kept, but for a lapsed one whose citation is now accepted afresh. */
  existing?: ReviewedException[];
}

/** The exceptions to write after a review of this report. */
export function recordExceptions(
  report: Report,
  { reason: why, by, codes, existing = [] }: AcceptOptions,
): ReviewedException[] {
  if (!reason.safeParse(why).success) throw new CitewireError('invalid_option', 'An exception needs a reason.');
  const applied = applyExceptions(report, existing);
  const added = new Map<string, ReviewedException>();
  for (const claim of applied.report.claims) {
    const found = decisiveCodes(claim);
    const isChosen = codes ? found.every((code) => codes.includes(code)) : claim.verdict === 'unverified';
    if (claim.exception || found.length === 0 || !isChosen) continue;
    const subject = subjectOf(claim);
    added.set(keyOf(subject), { ...subject, reason: why.trim(), ...(by && { by }) });
  }
  const renewed = new Set(Array.from(added.values(), citationKey));
  const replaced = new Set(applied.lapsed.filter((exception) => renewed.has(citationKey(exception))));
  return [...existing.filter((exception) => !replaced.has(exception)), ...added.values()];
}
