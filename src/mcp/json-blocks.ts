/** The values of those texts that are a JSON object or array. */
export function parseJsonBlocks(texts: string[]): unknown[] {
  return texts.flatMap((text) => {
    try {
      return /^\s*[[{]/.test(text) ? [JSON.parse(text)] : [];
    } catch {
      return [];
    }
  });
}
