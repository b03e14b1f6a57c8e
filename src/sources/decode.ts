import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';

/** Its sixteen modules load only for a file that needs them. */
const legacy = (): typeof import('@exodus/bytes/encoding-lite.js') =>
  createRequire(import.meta.url)('@exodus/bytes/encoding-lite.js');

/**
 * The text of a file as editors and spreadsheets save it: UTF-8, UTF-16 with its byte order mark, or Windows-1252.
 * Excel's CSV is Windows-1252 and does not say so, and no decoder tells that from UTF-8 unless it is told.
 */
export function decodeText(bytes: Uint8Array): string {
  return isUtf8(bytes) ? new TextDecoder().decode(bytes) : legacy().legacyHookDecode(bytes, 'windows-1252');
}
