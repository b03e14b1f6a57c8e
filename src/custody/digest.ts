import { sha256 as portableHash } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { configure } from 'safe-stable-stringify';
import type { Capture, CaptureInit } from '../contract/capture.js';

// Node's hash is ten times as fast. A browser's is asynchronous only, so it gets the portable one.
const nativeHash = globalThis.process?.getBuiltinModule?.('node:crypto').hash;

/** Hex SHA-256 of a text in UTF-8. */
export function sha256(text: string): string {
  return nativeHash ? nativeHash('sha256', text) : bytesToHex(portableHash(new TextEncoder().encode(text)));
}

/** JSON.stringify with names in the order of their UTF-16 units, which is all that RFC 8785 asks. */
const sortedJson = configure({ strict: true });
const LONE_SURROGATE = /(?<!\\)(?:\\\\)*\\ud[89a-f]/;

/** The RFC 8785 form of a JSON value. It throws for what has none: NaN, infinity or half of a surrogate pair. */
export function canonical(value: unknown): string {
  const json = sortedJson(value) as string;
  if (json.includes('\\ud') && LONE_SURROGATE.test(json)) throw new Error('Lone surrogate is not allowed');
  return json;
}

/** The SHA-256 of a JSON value's RFC 8785 form. */
export function digestOf(value: unknown): string {
  return sha256(canonical(value));
}

/** An envelope's id: its digest, unknown fields included. */
export function envelopeId(envelope: object): string {
  return digestOf(envelope);
}

/** An envelope's id, or undefined for one that RFC 8785 cannot write. The verifier rejects such an envelope. */
export function idOf(envelope: object): string | undefined {
  try {
    return envelopeId(envelope);
  } catch {
    return undefined;
  }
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
