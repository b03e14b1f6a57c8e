import * as z from 'zod';
import { isRecord } from '../contract/recognise.js';
import { outranks, SOURCE_TYPES, type SourceType } from '../contract/source-type.js';
import { sha256 } from './digest.js';

const short = z.string().length(16);

/** An envelope's fields as short digests. They tell what changed; whether anything did is told by its id. */
export const fingerprintSchema = z.object({
  claim: short,
  confidence: z.number().nullable(),
  sources: z.array(z.object({ url: short, excerpt: short, dates: short, type: z.enum(SOURCE_TYPES).nullable() })),
});

export type Fingerprint = z.infer<typeof fingerprintSchema>;

const textOf = (value: unknown) => (typeof value === 'string' ? value : '');

export const shortDigest = (text: string): string => sha256(text).slice(0, 16);

/** It takes malformed envelopes too, since a hop must not lose those either. */
export function fingerprintOf(envelope: Record<string, unknown>): Fingerprint {
  const sources = Array.isArray(envelope.sources) ? envelope.sources.filter(isRecord) : [];
  return {
    claim: shortDigest(textOf(envelope.claim)),
    confidence: Number.isFinite(envelope.confidence) ? (envelope.confidence as number) : null,
    sources: sources.map((source) => ({
      url: shortDigest(textOf(source.url)),
      excerpt: shortDigest(textOf(source.supporting_excerpt)),
      dates: shortDigest(`${textOf(source.publication_date)} ${textOf(source.retrieved_at)}`),
      type: SOURCE_TYPES.find((type) => type === source.source_type) ?? null,
    })),
  };
}

export const isPromotion = (from: SourceType | null | undefined, to: SourceType | null): boolean =>
  Boolean(from && to && outranks(to, from));

export const raisesConfidence = (before: Fingerprint, after: Fingerprint): boolean =>
  before.confidence !== null && after.confidence !== null && after.confidence > before.confidence;

/** What an edit did, in words that follow the name of a hop. Empty if it touched none of the fingerprinted fields. */
export function editsBetween(before: Fingerprint, after: Fingerprint): string[] {
  const differ = (field: 'url' | 'excerpt' | 'dates') =>
    before.sources.some((source, at) => after.sources[at] && source[field] !== after.sources[at][field]);
  const confidence = `the confidence from ${before.confidence} to ${after.confidence}`;
  const edits = [
    before.claim !== after.claim && 'changed the claim',
    before.sources.length !== after.sources.length && 'changed the list of sources',
    differ('excerpt') && 'changed an excerpt',
    differ('url') && 'changed a URL',
    differ('dates') && 'changed a date',
    before.confidence !== after.confidence && `${raisesConfidence(before, after) ? 'raised' : 'changed'} ${confidence}`,
  ];
  return edits.filter((edit) => edit !== false);
}

export function samePrint(a: Fingerprint | undefined, b: Fingerprint | undefined): boolean {
  if (!a || !b || a.claim !== b.claim || a.confidence !== b.confidence || a.sources.length !== b.sources.length)
    return false;
  return a.sources.every(({ url, excerpt, dates, type }, at) => {
    const other = b.sources[at];
    return url === other?.url && excerpt === other.excerpt && dates === other.dates && type === other.type;
  });
}

export const sharesSource = (a: Fingerprint | undefined, b: Fingerprint | undefined): boolean =>
  Boolean(a?.sources.some(({ url }) => b?.sources.some((other) => other.url === url)));
