import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';

export interface Stored {
  headers: Record<string, string>;
  body: Buffer;
}

const MAX_MEMORY_BYTES = 64 * 2 ** 20;
const MAX_FOLDER_BYTES = 512 * 2 ** 20;
/** The digit is the version of the file's layout: one line of JSON headers, then the body. */
const ENDING = '.http1';

/**
 * Responses that can be revalidated. None is ever served without asking the server, because a verifier must see the
 * page as it is now. The cache only saves traffic, so a fault in it costs a download and nothing else.
 */
export class ResponseCache {
  readonly #memory = new LRUCache<string, Stored>({
    maxSize: MAX_MEMORY_BYTES,
    sizeCalculation: ({ body }) => body.length + 1000,
  });
  #writtenSincePruning = Number.POSITIVE_INFINITY;

  constructor(private readonly folder?: string) {}

  static key(url: URL, headers: Record<string, string>): string {
    return createHash('sha256')
      .update(JSON.stringify([url.href, headers]))
      .digest('hex');
  }

  async get(key: string): Promise<Stored | undefined> {
    if (!this.folder || this.#memory.has(key)) return this.#memory.get(key);
    try {
      const file = await readFile(join(this.folder, key + ENDING));
      const cut = file.indexOf('\n');
      const { length, headers } = JSON.parse(file.toString('utf8', 0, cut));
      return length === file.length - cut - 1 ? { headers, body: file.subarray(cut + 1) } : undefined;
    } catch {
      return undefined;
    }
  }

  /** What needed credentials stays in memory. */
  async set(key: string, response: Stored, confidential: boolean): Promise<void> {
    const { etag, 'last-modified': modified, 'content-type': type, 'cache-control': control = '' } = response.headers;
    if (!(etag || modified) || /no-store/i.test(control)) return;
    const headers = JSON.parse(JSON.stringify({ etag, 'last-modified': modified, 'content-type': type }));
    const stored = { headers, body: response.body };
    if (this.folder && !confidential) await this.#write(this.folder, key, stored).catch(() => {});
    else this.#memory.set(key, stored);
  }

  async #write(folder: string, key: string, { headers, body }: Stored): Promise<void> {
    const draft = join(folder, randomUUID() + ENDING);
    await mkdir(folder, { recursive: true });
    await writeFile(draft, [`${JSON.stringify({ length: body.length, headers })}\n`, body], { mode: 0o600 });
    await rename(draft, join(folder, key + ENDING));
    this.#writtenSincePruning += body.length;
    if (this.#writtenSincePruning < MAX_FOLDER_BYTES / 8) return;
    this.#writtenSincePruning = 0;
    const paths = (await readdir(folder)).filter((name) => name.endsWith(ENDING)).map((name) => join(folder, name));
    const files = await Promise.all(paths.map(async (path) => ({ path, stats: await stat(path) })));
    let kept = 0;
    for (const { path, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
      kept += stats.size;
      if (kept > MAX_FOLDER_BYTES) await rm(path, { force: true });
    }
  }
}
