import type { Citation } from '../../contract/claim.js';
import { firstIndex } from '../../text/first-index.js';
import type { Entry } from './source-entry.js';

/** The sources that a label stands for at an offset of the answer, or why that cannot be told. */
export type Targets = (label: string, offset: number) => Citation[] | 'ambiguous' | undefined;

type Table = Map<string, Citation[] | 'ambiguous'>;

const urls = (citations: Citation[]) => citations.map(({ url }) => url).join(' ');

function define(table: Table, { labels, citations }: Entry): void {
  for (const label of labels) {
    const known = table.get(label);
    if (!known) table.set(label, citations);
    else if (known !== 'ambiguous' && urls(known) !== urls(citations)) table.set(label, 'ambiguous');
  }
}

/**
 * Where answers were merged, the numbers start again with each list. A marker then reaches only the list of its own
 * part: the next one, or the one before if the answer opens with its list. `given` is a list that came beside the text.
 */
export function targetsOf(entries: Entry[][], proseStart: number, given?: Map<string, Citation[]>): Targets {
  const all: Table = new Map();
  const lists = entries.map((list) => {
    const table: Table = new Map();
    for (const entry of list) {
      define(all, entry);
      define(table, entry);
    }
    return { start: list[0]?.start ?? 0, table };
  });
  const restarts =
    lists.length > 1 && Array.from(all).some(([label, to]) => to === 'ambiguous' && !label.includes(' '));
  const listsLead = (lists[0]?.start ?? 0) < proseStart;
  return (label, offset) => {
    if (given?.has(label)) return given.get(label);
    if (!restarts) return all.get(label);
    const next = firstIndex(lists, ({ start }) => start > offset);
    const own = lists[listsLead ? next - 1 : Math.min(next, lists.length - 1)]?.table.get(label);
    return own ?? (/^\d+$/.test(label) ? undefined : all.get(label));
  };
}
