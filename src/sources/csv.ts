import { parse } from 'csv-parse/sync';
import { type Row, tableRegions } from '../contract/table-regions.js';
import type { Reading } from './reading.js';

const DELIMITERS = ['\t', ';', ','];

/** Keeps a spreadsheet's export as written, with each row restated under the headers. */
export function readCsv(text: string): Reading {
  const lines = text.slice(0, 10_000).split(/[\r\n]+/, 10);
  // Decimal commas come with semicolons, but are not in every line.
  const linesWith = (mark: string) => lines.filter((line) => line.includes(mark)).length;
  const delimiter = DELIMITERS.reduce((best, mark) => (linesWith(mark) > linesWith(best) ? mark : best));
  const rows: Row[] = [];
  let from = 0;
  try {
    const options = {
      delimiter,
      raw: true,
      relax_column_count: true,
      relax_quotes: true,
      record_delimiter: ['\r\n', '\n', '\r'],
    };
    for (const { record, raw } of parse(text, options) as unknown as { record: string[]; raw: string }[]) {
      const line = raw.trim();
      const start = text.indexOf(line, from);
      if (start < 0) return { text };
      from = start + line.length;
      const cells = record.map((cell) => ({ text: cell.trim() }));
      const filled = cells.filter((cell) => cell.text);
      // A title may stand above the headers, alone in its row.
      const isHeader = rows.length < 3 && rows.every((row) => row.cells.length === 1);
      const kept = isHeader && filled.length === 1 ? filled : cells;
      if (filled[0])
        rows.push({ start, end: from, cells: isHeader ? kept.map((cell) => ({ ...cell, header: true })) : kept });
    }
  } catch {
    // With an unclosed quote the rows are unclear, but the text can still be quoted.
    return { text };
  }
  return { text, regions: tableRegions(rows) };
}
