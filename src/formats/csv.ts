import { parse } from 'csv-parse/sync';
import type { Claim, Submission } from '../contract/claim.js';
import type { Skipped } from '../contract/report.js';
import { columnOf, readClaimRow } from './claim-list.js';
import type { Header } from './csv-header.js';
import { checkLimit } from './limits.js';
import type { Fields } from './loose.js';
import { LINE_BREAK } from './positions.js';
import { type ImportOptions, invalidClaim, unreadable } from './submission.js';

interface Row {
  cells: string[];
  line: number;
}

function readRows(body: string, { delimiter, above }: Header, file?: string): Row[] {
  const rows: Row[] = [];
  let line = above + 1;
  const keep = (cells: string[]) => {
    rows.push({ cells, line });
    checkLimit('claims', rows.length - 1);
    line += 1;
    for (const cell of cells) if (cell.includes('\n')) line += cell.split('\n').length - 1;
    return null;
  };
  try {
    const tolerant = { relax_quotes: true, relax_column_count: true, ltrim: true };
    parse(body, { delimiter, record_delimiter: '\n', ...tolerant, on_record: keep });
  } catch (error) {
    if ((error as { code?: string }).code !== 'CSV_QUOTE_NOT_CLOSED') throw error;
    throw unreadable('a quote mark opens a cell and is never closed. Inside a cell, write a quote mark twice ("").', {
      file,
      line,
    });
  }
  return rows;
}

/** A claim list as a spreadsheet saves it. */
export function importCsv(text: string, header: Header, { file }: ImportOptions): Submission {
  const lines = text.split(LINE_BREAK);
  const at = (line: number) => ({ ...(file && { file }), line });
  const skipped: Skipped[] = lines
    .slice(0, header.above)
    .map((written, index) => ({ text: written.trim(), reason: 'above the header', ...at(index + 1) }))
    .filter((each) => /[\p{L}\p{N}]/u.test(each.text));
  const [first, ...rows] = readRows(lines.slice(header.above).join('\n'), header, file);
  const names = first?.cells.map((cell) => cell.trim()) ?? [];
  const keys = names.map((name) => JSON.stringify(columnOf(name)));
  const repeated = names.find((_, column) => keys[column] && keys.indexOf(keys[column]) < column);
  if (repeated) throw unreadable(`two columns are headed "${repeated}". Rename or remove one.`, at(header.above + 1));
  const claimColumn = names.findIndex((name) => columnOf(name)?.column === 'claim');

  const claims: Claim[] = [];
  for (const { cells, line } of rows) {
    if (cells.every((cell) => cell.trim() === '')) continue;
    const written = () => cells.join(header.delimiter);
    if (names.every((name, column) => name === cells[column]?.trim())) {
      skipped.push({ text: written(), reason: 'repeated header', ...at(line) });
    } else if (cells.slice(names.length).some((cell) => cell.trim() !== '')) {
      const message = `The row has ${cells.length} cells and the header ${names.length}. Put quote marks around a cell that contains ${JSON.stringify(header.delimiter)}.`;
      claims.push(invalidClaim(written(), message, at(line)));
    } else if (!cells[claimColumn]?.trim()) {
      claims.push(invalidClaim(written(), `The row has nothing under "${names[claimColumn]}".`, at(line)));
    } else {
      const fields: Fields = {};
      for (const [column, name] of names.entries())
        if (keys[column] && cells[column]?.trim()) fields[name] = cells[column];
      claims.push(readClaimRow(fields, at(line)));
    }
  }
  return { claims, ...(skipped.length > 0 && { skipped }) };
}
