import { promisify } from 'node:util';
import { brotliDecompress, gunzip, inflate, inflateRaw } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { HttpError } from './errors.js';

export const ACCEPT_ENCODING = 'gzip, deflate, br';

/** Reads a response's body and decompresses it, stopping as soon as either form passes the limit. */
export async function readBody({ body, headers }: Dispatcher.ResponseData, maxBytes: number): Promise<Buffer> {
  const limit = maxBytes >= 2 ** 20 ? `${Math.floor(maxBytes / 2 ** 20)} MB` : `${maxBytes} bytes`;
  const tooLarge = () => new HttpError('too_large', `The response is over the limit of ${limit}.`);
  if (Number(headers['content-length']) > maxBytes) {
    body.on('error', () => {}).destroy();
    throw tooLarge();
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  const coding = String(headers['content-encoding'] ?? '')
    .trim()
    .toLowerCase();
  // Some servers send `deflate` without the zlib header that it should have.
  const deflate = (bytes[0] ?? 0) % 16 === 8 ? inflate : inflateRaw;
  const decompress = /^(?:x-)?gzip$/.test(coding)
    ? gunzip
    : coding === 'br'
      ? brotliDecompress
      : coding === 'deflate' && deflate;
  if (/zstd|compress|,/.test(coding))
    throw new HttpError('network', `The response has an unsupported encoding, ${coding}.`);
  if (!decompress || size === 0) return bytes;
  return promisify(decompress as typeof gunzip)(bytes, { maxOutputLength: maxBytes }).catch((error) => {
    throw error.code === 'ERR_BUFFER_TOO_LARGE' ? tooLarge() : error;
  });
}
