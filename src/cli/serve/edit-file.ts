import { open, realpath, rename, rm, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { configFault } from './config-file.js';

const WAIT_MS = 10_000;
const POLL_MS = 25;

async function takeLock(lock: string, file: string) {
  for (const deadline = Date.now() + WAIT_MS; ; await sleep(POLL_MS)) {
    try {
      return await open(lock, 'wx', 0o600);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== 'EEXIST') throw configFault(file, `its folder cannot be written to (${code}).`);
      if (Date.now() > deadline) throw configFault(file, `another command is editing it. If none is, delete ${lock}.`);
    }
  }
}

/** Replaces a file whole or not at all, one editor at a time. The new text is written to the lock, which then takes its place. */
export async function editFile(file: string, edit: () => Promise<string>): Promise<void> {
  const target = await realpath(file).catch(() => file);
  const lock = `${target}.lock`;
  const draft = await takeLock(lock, file);
  try {
    await draft.writeFile(await edit());
    const before = await stat(target).catch(() => undefined);
    if (before) {
      await draft.chmod(before.mode);
      // Only root may give a file away, and it is after `sudo` that the host's own user must still read it.
      await draft.chown(before.uid, before.gid).catch(() => {});
    }
    await draft.sync();
    await draft.close();
    await rename(lock, target);
  } catch (error) {
    await draft.close();
    await rm(lock, { force: true });
    throw error;
  }
}
