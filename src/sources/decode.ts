import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';

/** Its sixteen modules load only for a file that needs them. */
const legacy = (): typeof import('@exodus/bytes/encoding-lite.js') =>
  createRequire(import.meta.url)('@exodus/bytes/encoding-lite.js');

/** The text of a file as editors and spreadsheets save it: UTF-8, UTF-16 with its byte order mark, or Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  return isUtf8(bytes) ? new TextDecoder().decode(bytes) : legacy().legacyHookDecode(bytes, 'windows-1252');
}
