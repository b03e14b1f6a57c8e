import { sha256 as hash } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import canonicalize from 'canonicalize';
import type { Capture, CaptureInit } from '../contract/capture.js';

const utf8 = new TextEncoder();

/** Hex SHA-256 of a text in UTF-8. */
export function sha256(text: string): string {
  return bytesToHex(hash(utf8.encode(text)));
}

/** The SHA-256 of the envelope's RFC 8785 form, unknown fields included. */
export function envelopeId(envelope: object): string {
  return sha256(canonicalize(envelope) as string);
}

/** Completes a capture. By default it is whole, retrieved now, and states no metadata. */
export function createCapture(init: CaptureInit): Capture {
  return {
    ...init,
    sha256: sha256(init.text),
    retrieved_at: init.retrieved_at ?? new Date().toISOString(),
    complete: init.complete ?? true,
    title: init.title ?? null,
    publisher: init.publisher ?? null,
    publication_date: init.publication_date ?? null,
  };
}
