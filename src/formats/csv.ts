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
  /** A quote mark opened a cell and was not closed. `cells` then holds the line as written. */
  unclosed?: boolean;
}

const UNCLOSED = 'quote mark opens a cell and is never closed. Inside a cell, write a quote mark twice ("").';
/** Each such row costs another pass over the rest of the file. */
const MOST_UNCLOSED = 20;

/** Adds the rows from `line` on. Stops at one whose open quote mark would swallow the next, and returns its line. */
function readFrom(lines: string[], from: number, delimiter: string, rows: Row[]): number | undefined {
  let line = from;
  const swallowed = new Error();
  const urlCell = new RegExp(`[${delimiter}]"?https?://|^"?https?://\\S*[${delimiter}].`);
  const keep = (cells: string[]) => {
    const wrapped = cells.flatMap((cell) => (cell.includes('\n') ? cell.split('\n').slice(1) : []));
    // A row that spans lines, two of which each hold a URL in a cell of its own, is two rows.
    const written = wrapped.length > 0 ? lines.slice(line - 1, line + wrapped.length) : [];
    if (written.filter((each) => urlCell.test(each)).length > 1) throw swallowed;
    checkLimit('claims', rows.push({ cells, line }) - 1);
    line += 1 + wrapped.length;
    return null;
  };
  try {
    const tolerant = { relax_quotes: true, relax_column_count: true, ltrim: true };
    parse(lines.slice(from - 1).join('\n'), { delimiter, record_delimiter: '\n', ...tolerant, on_record: keep });
    return undefined;
  } catch (error) {
    if (error === swallowed || (error as { code?: string }).code === 'CSV_QUOTE_NOT_CLOSED') return line;
    throw error;
  }
}

function readRows(lines: string[], { delimiter, above }: Header, file?: string): Row[] {
  const rows: Row[] = [];
  let line = readFrom(lines, above + 1, delimiter, rows);
  for (let count = 1; line !== undefined; count++) {
    if (rows.length === 0 || count > MOST_UNCLOSED) throw unreadable(`a ${UNCLOSED}`, { file, line });
    rows.push({ cells: [lines[line - 1] as string], line, unclosed: true });
    line = readFrom(lines, line + 1, delimiter, rows);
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
  const [first, ...rows] = readRows(lines, header, file);
  const names = first?.cells.map((cell) => cell.trim()) ?? [];
  const keys = names.map((name) => JSON.stringify(columnOf(name)));
  const repeated = names.find((_, column) => keys[column] && keys.indexOf(keys[column]) < column);
  if (repeated) throw unreadable(`two columns are headed "${repeated}". Rename or remove one.`, at(header.above + 1));
  const claimColumn = names.findIndex((name) => columnOf(name)?.column === 'claim');

  const claims: Claim[] = [];
  for (const { cells, line, unclosed } of rows) {
    if (!cells.some((cell) => /[^\s–—-]/.test(cell))) continue;
    const written = () => cells.join(header.delimiter);
    if (unclosed) claims.push(invalidClaim(written(), `A ${UNCLOSED}`, at(line)));
    else if (names.every((name, column) => name === cells[column]?.trim())) {
      skipped.push({ text: written(), reason: 'repeated header', ...at(line) });
    } else if (cells.slice(names.length).some((cell) => cell.trim() !== '')) {
      const message = `The row has ${cells.length} cells and the header ${names.length}. Put quote marks around a cell that contains ${JSON.stringify(header.delimiter)}.`;
      claims.push(invalidClaim(written(), message, at(line)));
    } else if (!cells[claimColumn]?.trim()) {
      claims.push(invalidClaim(written(), `The row has nothing under "${names[claimColumn]}".`, at(line)));
    } else {
      const fields: Fields = {};
      for (const [column, name] of names.entries()) {
        // The apostrophe only keeps a spreadsheet from running the cell as a formula.
        if (keys[column] && cells[column]?.trim()) fields[name] = cells[column].replace(/^'(?=[=+\-@])/, '');
      }
      claims.push(readClaimRow(fields, at(line)));
    }
  }
  return { claims, ...(skipped.length > 0 && { skipped }) };
}
