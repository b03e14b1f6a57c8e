import type { Selection } from '../select.js';
import { splitClaim } from '../split-claim.js';
import { NEGATION, quoted, termsOf } from '../words.js';

interface Cell {
  header: string;
  value: string;
}

const NO = /^(?:no|none|false|n\/a|not (?:available|included|supported)|[-–—✗✘✕✖×❌]\uFE0F?)$/iu;
const YES = /^(?:yes|true|[✓✔✅]\uFE0F?)$/iu;
const LACKS = /\b(?:lack\w*|exclud\w*|omit\w*|missing|unavailable|unsupported|disabled|off|false|zero)\b|-free\b/i;

/** The cells of a row's reading, `Caption. Header: cell; Header: cell`. The first names the row. */
function cellsOf(reading: string): Cell[] {
  return reading.split('; ').map((cell) => {
    const colon = cell.lastIndexOf(': ');
    return { header: cell.slice(0, Math.max(0, colon)), value: cell.slice(colon + 1).trim() };
  });
}

function misread(statement: string, rows: Cell[][]): string | undefined {
  const claimed = termsOf(statement);
  const isNamed = (label = '') => {
    const terms = [...termsOf(label)];
    return terms.length > 0 && terms.every((term) => claimed.has(term));
  };
  const [row, ...otherRows] = rows.filter(([name]) => isNamed(name?.value));
  const [cell, ...otherCells] = row?.slice(1).filter(({ header }) => isNamed(header)) ?? [];
  // A statement that names several cells compares them, which is for the model to read.
  if (!row || !cell || otherRows.length + otherCells.length > 0) return undefined;
  const denies = NEGATION.test(statement) || LACKS.test(statement);
  const isFlipped = (denies ? YES : NO).test(cell.value) && !NEGATION.test(`${cell.header} ${row[0]?.value}`);
  const column = rows.flat().filter(({ header }) => header === cell.header);
  // Figures are matched by value elsewhere.
  const isAnothers =
    !denies &&
    !YES.test(cell.value) &&
    !/\d/.test(cell.value) &&
    ![...termsOf(cell.value)].some((term) => claimed.has(term)) &&
    column.some(({ value }) => isNamed(value));
  if (!isFlipped && !isAnothers) return undefined;
  return `For ${quoted(row[0]?.value ?? '')} under ${quoted(cell.header)}, the source's table says ${quoted(cell.value)}.`;
}

/** A statement that names a table's row and column, and says what the cell does not: yes for no, or another row's words. */
export function misreadCell(claim: string, selections: Selection[]): string | undefined {
  const rows = selections.flatMap(({ view, chosen }) =>
    chosen.flatMap((index) => (view.units[index]?.isRow ? [cellsOf(view.units[index].text)] : [])),
  );
  if (rows.length === 0) return undefined;
  return splitClaim(claim)
    .map((statement) => misread(statement, rows))
    .find(Boolean);
}
