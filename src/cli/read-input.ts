import { createReadStream } from 'node:fs';
import { CitewireError } from '../contract/errors.js';
import { decodeText } from '../sources/decode.js';
import { fileFault } from '../sources/files.js';

/** Under the longest string that Node can hold. */
const MAX_INPUT_BYTES = 500 * 2 ** 20;

/** The text of a file, or of standard input for `-`. */
export async function readInput(file: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file, { highWaterMark: 2 ** 20 })) {
      size += chunk.length;
      if (size > MAX_INPUT_BYTES) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw new CitewireError('invalid_input', `Cannot read ${file}. ${fileFault(error)}`, { cause: error });
  }
  if (size > MAX_INPUT_BYTES) throw new CitewireError('limit_exceeded', `${file} is over the limit of 500 MB.`);
  return decodeText(Buffer.concat(chunks));
}
