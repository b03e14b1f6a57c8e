import type { ArtifactHead, Chunk, JsonObject } from './events.js';

const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Objects merge key by key, and a list gains the items that earlier chunks lacked. Otherwise the last value wins. */
function merge(values: readonly unknown[]): unknown {
  const last = values.at(-1);
  if (values.length === 1) return last;
  if (Array.isArray(last)) {
    const seen = new Set<string>();
    return values.filter(Array.isArray).flatMap((list) => {
      const fresh = list.filter((item) => !seen.has(JSON.stringify(item)));
      for (const item of fresh) seen.add(JSON.stringify(item));
      return fresh;
    });
  }
  if (!isObject(last)) return last;
  const byKey = new Map<string, unknown[]>();
  for (const [key, value] of values.filter(isObject).flatMap(Object.entries)) {
    if (value === undefined) continue;
    if (!byKey.get(key)?.push(value)) byKey.set(key, [value]);
  }
  return Object.fromEntries([...byKey].map(([key, each]) => [key, merge(each)]));
}

/** The whole artifact that chunks add up to. What an earlier chunk said of it, for any extension, is kept. */
export function mergeChunks(chunks: readonly Chunk[]): Chunk {
  return {
    kind: 'artifact',
    artifact: merge(chunks.map(({ artifact }) => artifact)) as ArtifactHead,
    body: chunks
      .map(({ body }) => body)
      .filter(Boolean)
      .join(','),
  };
}
