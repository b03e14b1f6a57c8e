import type { Region, Span } from '../../contract/capture.js';
import { type Cell, tableRegions } from '../../contract/table-regions.js';

export interface Table {
  span: Span;
  caption?: Span;
  /** The last heading above it. */
  heading?: Span;
  followsList: boolean;
  rows: (Span & { cells: (Omit<Cell, 'text'> & Span)[] })[];
  inHead: boolean;
  /** It lays out a page: it holds other tables, or cells as long as articles. */
  layout: boolean;
}

const LONGEST_CAPTION = 300;

/** A table with no caption is usually introduced by the short block above it, which may give the unit. */
function introduction({ span, followsList }: Table, text: string): string {
  const above = text
    .slice(Math.max(0, span.start - LONGEST_CAPTION), span.start)
    .trimEnd()
    .split('\n\n');
  const block = above.length > 1 || span.start <= LONGEST_CAPTION ? (above.at(-1) as string) : '';
  return followsList || block.includes(' | ') ? '' : block;
}

export function rowRegions(table: Table, text: string): Region[] {
  if (table.layout) return [];
  const textOf = (span?: Span) =>
    !span || span.start < 0 ? '' : text.slice(span.start, span.end).replace(/\s+/g, ' ').trim();
  const rows = table.rows.map((row) => ({ ...row, cells: row.cells.map((cell) => ({ ...cell, text: textOf(cell) })) }));
  const heading =
    table.heading && table.heading.end - table.heading.start < LONGEST_CAPTION ? table.heading : undefined;
  return tableRegions(rows, textOf(table.caption) || introduction(table, text) || textOf(heading));
}
