import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Capture } from '../contract/capture.js';
import { messageOf } from '../contract/errors.js';
import { createCapture } from '../custody/digest.js';
import { checkSize, mediaTypeOfName, readDocument } from './formats.js';
import { unavailable } from './reading.js';
import { isSavedCapture, parseSavedCapture } from './saved.js';

const FOLDER = 'It is a folder.';
const FILE_ERRORS: Record<string, string> = {
  ENOENT: 'There is no such file or folder.',
  ENOTDIR: 'There is no such file or folder.',
  EISDIR: FOLDER,
  EACCES: 'Permission is denied.',
};

export const fileFault = (error: unknown) =>
  FILE_ERRORS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/**
 * Reads a document from a file, under its `file:` URL. The address that the document gives as its own is an alias.
 * Throws `source_unavailable` with the cause.
 */
export async function readSourceFile(path: string): Promise<Capture> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw unavailable(stats.isDirectory() ? FOLDER : 'It is not a regular file.');
    if (isSavedCapture(path)) return parseSavedCapture(await readFile(path, 'utf8'));
    checkSize(stats.size);
    const url = pathToFileURL(path).href;
    const { canonical, ...reading } = await readDocument(await readFile(path), { url });
    return createCapture({ url, ...reading, ...(canonical?.length && { aliases: canonical }) });
  } catch (error) {
    throw unavailable(`Cannot read ${path}. ${fileFault(error)}`, error);
  }
}

/** Hidden entries, installed packages, and the lock files that Word leaves beside an open document. */
export const isPassedOver = (name: string) => name.startsWith('.') || name.startsWith('~$') || name === 'node_modules';

/** citewire's own signing key, whose folder may stand among the documents. A source's text is shown in reports. */
export const isSigningKey = (path: string) => /[\\/]keys[\\/]signing\.json$/i.test(path);

export interface ListOptions {
  /** Told of a subfolder that cannot be listed. Without it, that is an error. */
  onUnreadable?(path: string, reason: string): void;
}

/** The absolute paths of the documents under a folder, sorted. A link is followed only to a file inside the folder. */
export async function listSourceFiles(folder: string, { onUnreadable }: ListOptions = {}): Promise<string[]> {
  const files: string[] = [];
  const walk = async (current: string, root: string): Promise<void> => {
    for (const entry of await readdir(current, { withFileTypes: true })) {
      if (isPassedOver(entry.name)) continue;
      const path = join(current, entry.name);
      if (isSigningKey(path)) continue;
      if (entry.isDirectory())
        await walk(path, root).catch((error) =>
          onUnreadable ? onUnreadable(path, fileFault(error)) : Promise.reject(error),
        );
      else if (mediaTypeOfName(entry.name) && (entry.isFile() || (await linksToFileIn(root, path)))) files.push(path);
    }
  };
  try {
    await walk(resolve(folder), await realpath(folder));
  } catch (error) {
    throw unavailable(`Cannot list ${(error as NodeJS.ErrnoException).path ?? folder}. ${fileFault(error)}`, error);
  }
  return files.sort();
}

/** Whether a path, once links are followed, is a regular file inside a folder that is given by its real path. */
export async function linksToFileIn(root: string, path: string): Promise<boolean> {
  const target = await realpath(path).catch(() => undefined);
  return target !== undefined && isInside(root, target) && !isSigningKey(target) && (await stat(target)).isFile();
}
