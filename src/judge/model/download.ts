import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { EnvHttpProxyAgent, interceptors, request } from 'undici';
import { CHECKPOINT_FILES, PINNED, type Progress } from './checkpoints.js';

const MEGABYTE = 1_000_000;

/** Downloads a checkpoint from the hub into a folder. Throws unless every file arrives whole and has its checksum. */
export async function download(name: string, revision: string, folder: string, report: (progress: Progress) => void) {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const endpoint = (HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const headers = HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : {};
  const pinned = PINNED[name]?.revision === revision ? PINNED[name] : undefined;
  const direct = new EnvHttpProxyAgent();
  const redirecting = direct.compose(interceptors.redirect({ maxRedirections: 5 }));
  const urlOf = (at: string, file: string) => `${endpoint}/${name}/resolve/${encodeURIComponent(at)}/${file}`;

  /** The hub names the commit and the weights' SHA-256 before it redirects to storage. */
  async function describeWeights(): Promise<{ commit: string; sha256?: string }> {
    const head = await request(urlOf(revision, 'model.safetensors'), { method: 'HEAD', headers, dispatcher: direct });
    const sha256 = /\b[0-9a-f]{64}\b/.exec(String(head.headers['x-linked-etag'] ?? head.headers.etag))?.[0];
    return { commit: String(head.headers['x-repo-commit'] ?? revision), sha256 };
  }

  try {
    const { commit, sha256 } = pinned ? { commit: revision, sha256: undefined } : await describeWeights();
    for (const file of CHECKPOINT_FILES) {
      const isWeights = file === 'model.safetensors';
      const response = await request(urlOf(commit, file), { headers, dispatcher: redirecting });
      if (response.statusCode !== 200) {
        await response.body.dump();
        throw new Error(`${endpoint} answered ${response.statusCode} for ${file}`);
      }
      const total = Number(response.headers['content-length'] ?? 0);
      const hash = createHash('sha256');
      async function* measured() {
        let done = 0;
        let reported = -MEGABYTE;
        for await (const chunk of response.body) {
          hash.update(chunk);
          done += chunk.length;
          if (isWeights && (done - reported >= MEGABYTE || done === total)) {
            report({ label: `Downloading ${name}`, done, total: Math.max(done, total) });
            reported = done;
          }
          yield chunk;
        }
      }
      await pipeline(measured, createWriteStream(join(folder, file)));
      const expected = pinned?.[file] ?? (isWeights ? sha256 : undefined);
      if (expected && hash.digest('hex') !== expected) throw new Error(`${file} arrived with the wrong checksum`);
    }
  } finally {
    await direct.destroy();
  }
}
