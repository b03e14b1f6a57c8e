import { firstIndex } from './first-index.js';
import type { Span } from './sentences.js';

type Kinded = Span & { kind: string };

interface KindIndex {
  regions: Kinded[];
  /** The furthest end among the regions up to each one, which makes nested regions searchable by halves. */
  reach: number[];
}

const cache = new WeakMap<readonly Kinded[], Map<string, KindIndex>>();

function indexOf(all: readonly Kinded[]): Map<string, KindIndex> {
  let kinds = cache.get(all);
  if (!kinds) {
    kinds = new Map();
    for (const region of all.toSorted((a, b) => a.start - b.start)) {
      const index = kinds.get(region.kind) ?? { regions: [], reach: [] };
      kinds.set(region.kind, index);
      index.regions.push(region);
      index.reach.push(Math.max(region.end, index.reach.at(-1) ?? 0));
    }
    cache.set(all, kinds);
  }
  return kinds;
}

/** The regions of one kind that overlap a span, in text order. */
export function regionsAt<R extends Kinded, K extends R['kind']>(
  all: readonly R[] | undefined,
  kind: K,
  span: Span,
): (R & { kind: K })[] {
  const index = all && indexOf(all).get(kind);
  if (!index) return [];
  let low = firstIndex(index.reach, (reach) => reach > span.start);
  const found: Kinded[] = [];
  for (let region = index.regions[low]; region && region.start < span.end; region = index.regions[++low]) {
    if (region.end > span.start) found.push(region);
  }
  return found as (R & { kind: K })[];
}
