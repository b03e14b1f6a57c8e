import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ensureFolder, modelsFolder } from './cache.js';
import { CHECKPOINT_FILES, PINNED, type Progress } from './checkpoints.js';

export type Precision = 'int8' | 'fp32';

/** Raise it with any change to what `compile` writes. */
const GRAPH_VERSION = 4;
const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*))?$/;

async function locate(model: string, report: (progress: Progress) => void): Promise<string> {
  // A folder that happens to bear a pinned name must not stand in for the pinned files.
  if (!Object.hasOwn(PINNED, model) && existsSync(model)) {
    const missing = CHECKPOINT_FILES.filter((file) => !existsSync(join(model, file)));
    if (missing.length > 0) throw new Error(`the folder has no ${missing.join(', ')}`);
    return resolve(model);
  }
  const [, name, asked] = HUB_NAME.exec(model) ?? [];
  if (!name) throw new Error('it is neither a folder nor a hub name such as owner/model');
  const revision = asked ?? PINNED[name]?.revision ?? 'main';
  return ensureFolder(join(modelsFolder(), `${name.replace('/', '--')}@${revision}`), async (draft) => {
    const { download } = await import('./download.js');
    await download(name, revision, draft, report).catch((error) => {
      throw new Error(`the download failed (${error.message || error.code}). It is needed once; try again online`);
    });
  });
}

/** The folders of a checkpoint and of its compiled graph, each made on first use. When both exist, no request is sent. */
export async function prepare(model: string, precision: Precision, report: (progress: Progress) => void) {
  const checkpoint = await locate(model, report);
  const pinned = Object.hasOwn(PINNED, model) ? PINNED[model] : undefined;
  const stamps = CHECKPOINT_FILES.map((file) => statSync(join(checkpoint, file))).map((s) => [s.size, s.mtimeMs]);
  const key = createHash('sha256').update(JSON.stringify(pinned ?? [checkpoint, stamps]));
  const name = `graph-${key.digest('hex').slice(0, 16)}-${precision}-v${GRAPH_VERSION}`;
  const graph = await ensureFolder(join(modelsFolder(), name), async (draft) => {
    const { compile } = await import('./compile.js');
    await compile(checkpoint, draft, precision, (done, total) => report({ label: `Preparing ${model}`, done, total }));
  });
  return { checkpoint, graph };
}
