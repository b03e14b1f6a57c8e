import { mkdir, mkdtemp, open, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** Where models live: `CITEWIRE_MODELS`, or the user's cache folder. */
export function modelsFolder(): string {
  const { CITEWIRE_MODELS, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (CITEWIRE_MODELS) return resolve(CITEWIRE_MODELS);
  const native = process.platform === 'darwin' ? join(homedir(), 'Library', 'Caches') : join(homedir(), '.cache');
  return join(XDG_CACHE_HOME || (process.platform === 'win32' && LOCALAPPDATA) || native, 'citewire', 'models');
}

const MANIFEST = 'sizes.json';
const DRAFT = '.draft-';
/** A draft that nobody has written to for this long belongs to a process that died. */
const ABANDONED_MS = 3_600_000;

async function isWhole(folder: string): Promise<boolean> {
  try {
    const sizes: Record<string, number> = JSON.parse(await readFile(join(folder, MANIFEST), 'utf8'));
    for (const [name, size] of Object.entries(sizes)) if ((await stat(join(folder, name))).size !== size) return false;
    return true;
  } catch {
    return false;
  }
}

async function removeAbandoned(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    if (!name.startsWith(DRAFT)) continue;
    const draft = join(parent, name);
    const times = await Promise.all(['.', ...(await readdir(draft))].map((file) => stat(join(draft, file))));
    if (times.every(({ mtimeMs }) => Date.now() - mtimeMs > ABANDONED_MS)) await rm(draft, { recursive: true });
  }
}

async function seal(draft: string): Promise<void> {
  const sizes: Record<string, number> = {};
  for (const name of await readdir(draft)) {
    const file = await open(join(draft, name), 'r+');
    await file.sync();
    sizes[name] = (await file.stat()).size;
    await file.close();
  }
  await writeFile(join(draft, MANIFEST), JSON.stringify(sizes));
}

/**
 * Makes sure that a cache folder is there and whole. `fill` writes a draft, which takes the folder's name in one
 * step, so nobody sees half of it. When two processes race, both succeed and the first draft is kept.
 */
export async function ensureFolder(folder: string, fill: (draft: string) => Promise<void>): Promise<string> {
  if (await isWhole(folder)) return folder;
  const parent = dirname(folder);
  await mkdir(parent, { recursive: true });
  // Another process may be removing or publishing the same drafts.
  await removeAbandoned(parent).catch(() => {});
  const draft = await mkdtemp(join(parent, DRAFT));
  try {
    await fill(draft);
    await seal(draft);
    await rename(draft, folder).catch(async () => {
      if (await isWhole(folder)) return;
      await rm(folder, { recursive: true, force: true });
      await rename(draft, folder).catch(async (error) => {
        if (!(await isWhole(folder))) throw error;
      });
    });
    return folder;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
