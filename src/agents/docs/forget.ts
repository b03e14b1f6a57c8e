import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { FORMAT } from './docs-index.js';
import { discardIndexFile, isDamaged, openIndexFile } from './index-file.js';

function forgetIn(path: string, matches: (url: string) => boolean): number {
  const file = openIndexFile(path);
  try {
    return file.forget(matches);
  } finally {
    file.close();
  }
}

/**
 * Erases documents from every index in a folder, and returns how many there were. One that is still in a searched
 * folder is indexed again by the next search.
 */
export async function forgetDocuments(indexFolder: string, matches: (url: string) => boolean): Promise<number> {
  let forgotten = 0;
  for (const name of existsSync(indexFolder) ? readdirSync(indexFolder) : []) {
    const format = /^[\da-f]{16}-(\d+)\.db$/.exec(name)?.[1];
    const path = join(indexFolder, name);
    try {
      if (Number(format) === FORMAT) forgotten += forgetIn(path, matches);
      else if (format) discardIndexFile(path);
    } catch (error) {
      if (!isDamaged(error)) throw error;
      discardIndexFile(path);
    }
  }
  return forgotten;
}
