import { sha256 as portableHash } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import canonicalize from 'canonicalize';
import type { Capture, CaptureInit } from '../contract/capture.js';

// Node's hash is ten times as fast. A browser's is asynchronous only, so it gets the portable one.
const nativeHash = globalThis.process?.getBuiltinModule?.('node:crypto').hash;

/** Hex SHA-256 of a text in UTF-8. */
export function sha256(text: string): string {
  return nativeHash ? nativeHash('sha256', text) : bytesToHex(portableHash(text));
}

/** The RFC 8785 form of a JSON value. */
export function canonical(value: unknown): string {
  return canonicalize(value) as string;
}

/** The SHA-256 of a JSON value's RFC 8785 form. */
export function digestOf(value: unknown): string {
  return sha256(canonical(value));
}

/** An envelope's id: its digest, unknown fields included. */
export function envelopeId(envelope: object): string {
  return digestOf(envelope);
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
