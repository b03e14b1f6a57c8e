import type { CaptureInit } from '../contract/capture.js';
import { CitewireError } from '../contract/errors.js';

/** What a reader makes of a document's bytes. */
export type Reading = Omit<CaptureInit, 'url'> & {
  /** The addresses that the document gives as its own. Only the operator's files are taken at their word. */
  canonical?: string[];
};

export const MB = 1024 * 1024;
/** The most that is read of one source, after decompression. */
export const MAX_SOURCE_BYTES = 64 * MB;

export function unavailable(reason: string, cause?: unknown): CitewireError {
  return new CitewireError('source_unavailable', reason, { cause });
}

/** A value as one line of metadata, or null if it holds no text. */
export function oneLine(value: unknown): string | null {
  return (typeof value === 'string' && value.slice(0, 1000).replace(/\s+/g, ' ').trim()) || null;
}

export const isWebUrl = (url: unknown): url is string => typeof url === 'string' && /^https?:\/\//i.test(url.trim());

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A title without its case, spacing and punctuation, for comparing. */
export const lettersOf = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
