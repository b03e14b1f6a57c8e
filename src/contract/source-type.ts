/** From the most authoritative to the least. */
export const SOURCE_TYPES = ['primary', 'secondary', 'tertiary', 'model-generated'] as const;

export type SourceType = (typeof SOURCE_TYPES)[number];

export function outranks(a: SourceType, b: SourceType): boolean {
  return SOURCE_TYPES.indexOf(a) < SOURCE_TYPES.indexOf(b);
}
