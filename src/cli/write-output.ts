import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { CitewireError, messageOf } from '../contract/errors.js';

/** Writes a file that the user named, making its folder if need be. */
export async function writeOutput(file: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text);
  } catch (error) {
    throw new CitewireError('invalid_option', `Cannot write ${file}: ${messageOf(error)}`, { cause: error });
  }
}
