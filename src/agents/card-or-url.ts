import { readFile } from 'node:fs/promises';
import { CitewireError, messageOf } from '../contract/errors.js';
import { decodeText } from '../sources/decode.js';

/** What `connect` takes, for an agent that the operator names by a URL or by the `.json` file of its card. */
export async function cardOrUrl(where: string): Promise<string | object> {
  if (where.includes('://') || !/\.json$/i.test(where)) return where;
  try {
    return JSON.parse(decodeText(await readFile(where)));
  } catch (cause) {
    throw new CitewireError('invalid_input', `Cannot read the card in ${where}: ${messageOf(cause)}`, { cause });
  }
}
