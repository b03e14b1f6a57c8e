import type { Cell } from '../../contract/table-regions.js';
import type { Line, Run } from './lines.js';

const MAX_COLUMNS = 60;

const distance = (a: Run, b: Run) => Math.max(a.left, b.left) - Math.min(a.right, b.right);
const isRow = (line: Line) => line.runs.length > 1 && line.runs.length <= MAX_COLUMNS;

/** Puts each run of a line in the column that it stands under. A header may stand over several. */
function cellsOf(line: Line, columns: Run[]): Cell[] {
  const cells: Cell[] = columns.map(() => ({ text: '' }));
  for (const run of line.runs) {
    const distances = columns.map((column) => distance(run, column));
    const cell = cells[distances.indexOf(Math.min(...distances))] as Cell;
    cell.text = `${cell.text} ${run.text}`.trim();
  }
  return cells;
}

/** The tables among some lines: three or more lines in a row whose wide gaps stand above one another. */
export function findTables(lines: Line[]): Map<Line, Cell[]>[] {
  const tables: Map<Line, Cell[]>[] = [];
  for (let first = 0, next = 1; first < lines.length; first = next++) {
    const top = lines[first] as Line;
    if (!isRow(top)) continue;
    // One short line between two rows is a section's label, or the rest of a wrapped cell.
    const continues = (at: number) =>
      lines[at]?.page === top.page && isRow(lines[at]) && Math.abs(lines[at].size - top.size) < 2;
    while (continues(next) || (continues(next + 1) && (lines[next]?.runs[0]?.text.length ?? 0) < 50)) next++;
    const group = lines.slice(first, next);
    const rows = group.filter(isRow);
    const { runs: columns } = rows.reduce((widest, row) => (row.runs.length >= widest.runs.length ? row : widest));
    const isList =
      columns.length === 2 && rows.every((row) => /^(?:\W|\[?\w{1,3}[.)\]])$/.test(row.runs[0]?.text ?? ''));
    if (rows.length >= (columns.length > 2 ? 2 : 3) && !isList) {
      tables.push(
        new Map(
          group.map((line) => [line, isRow(line) ? cellsOf(line, columns) : [{ text: line.runs[0]?.text ?? '' }]]),
        ),
      );
    }
  }
  return tables;
}
