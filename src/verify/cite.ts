import type { Capture, Span } from '../contract/capture.js';
import { CONTRACT_VERSION, type Envelope, type EnvelopeSource } from '../contract/envelope.js';
import { CitewireError } from '../contract/errors.js';
import { fileNameOf, hostOf } from '../contract/url.js';
import { validateEnvelope } from '../contract/validate.js';
import { findQuote } from '../text/quote.js';
import type { Policy } from './policy.js';
import { knownSourceType } from './sites.js';

/** A passage of a capture, by its offsets or by its words. */
export type CitedPassage = { capture: Capture } & (Span | { quote: string });

export interface CiteOptions {
  claim: string;
  passages: CitedPassage[];
  confidence: number;
  /** For its `source_types`. */
  policy?: Pick<Policy, 'source_types'>;
}

function excerptOf(passage: CitedPassage): string {
  const { text, url } = passage.capture;
  const span = 'start' in passage ? passage : findQuote(passage.capture, passage.quote);
  if (!span) throw new CitewireError('invalid_input', `The quote is not in the capture of ${url}.`);
  if (!(span.start >= 0 && span.start < span.end && span.end <= text.length)) {
    throw new CitewireError('invalid_input', `${span.start} to ${span.end} is not a passage of the capture of ${url}.`);
  }
  // Half a surrogate pair does not survive gRPC or RFC 8785.
  const splitsPair = (at: number) => Number((text.codePointAt(at - 1) ?? 0) > 0xffff);
  return text.slice(span.start - splitsPair(span.start), span.end + splitsPair(span.end)).trim();
}

function sourceOf(passage: CitedPassage, policy: CiteOptions['policy']): EnvelopeSource {
  const { capture } = passage;
  return {
    url: capture.url,
    publisher: capture.publisher ?? hostOf(capture.url) ?? 'unknown',
    title: capture.title ?? fileNameOf(capture.url),
    publication_date: capture.publication_date,
    retrieved_at: capture.retrieved_at,
    supporting_excerpt: excerptOf(passage),
    source_type: knownSourceType(capture, policy) ?? 'secondary',
  };
}

/** Builds an envelope. The excerpts and all about the sources come from the captures, so that nobody retypes them. */
export function cite({ claim, passages, confidence, policy }: CiteOptions): Envelope {
  const sources = passages.map((passage) => sourceOf(passage, policy));
  const result = validateEnvelope({ citation_contract_version: CONTRACT_VERSION, claim, sources, confidence });
  if (result.ok) return result.envelope;
  throw new CitewireError('invalid_input', `Cannot cite: ${result.problems.map(({ message }) => message).join(' ')}`);
}
