import type { Region, Span } from './capture.js';

export interface Cell {
  text: string;
  header?: boolean;
  columns?: number;
  rows?: number;
}

export interface Row extends Span {
  cells: Cell[];
}

/** Every row repeats the caption and headers, so their length and number are bounded. */
const MAX_LABEL = 300;
const MAX_HEADER_ROWS = 4;
const MAX_COLUMNS = 200;

/** Each row's cells by column, with merged cells repeated in every place that they cover. */
function* layOut(rows: Row[]): Generator<[Row, Cell[]]> {
  const hanging: ({ cell: Cell; until: number } | undefined)[] = [];
  for (const [index, row] of rows.entries()) {
    const placed: Cell[] = [];
    const takeHanging = () => {
      for (let above = hanging[placed.length]; above && above.until > index; above = hanging[placed.length]) {
        placed.push(above.cell);
      }
    };
    for (const cell of row.cells) {
      takeHanging();
      const end = placed.length + Math.max(1, Math.min(cell.columns ?? 1, MAX_COLUMNS - placed.length));
      while (placed.length < end) {
        if (cell.rows && placed.length < MAX_COLUMNS) hanging[placed.length] = { cell, until: index + cell.rows };
        placed.push(cell);
      }
    }
    takeHanging();
    yield [row, placed];
  }
}

const isFigure = (text: string) => /^[-+−(]?\p{Sc}? ?\d[\d.,\s]*[%)]?$/u.test(text) && !/^(?:19|20)\d\d$/.test(text);

/** Where no header is marked, a first row of labels serves as one. Two columns are as often names and values. */
function countHeaderRows(rows: Row[]): number {
  const marked = rows.findIndex((row) => !row.cells.every((cell) => cell.header || !cell.text));
  if (marked !== 0) return marked < 0 ? Math.min(1, rows.length - 1) : Math.min(marked, MAX_HEADER_ROWS);
  const title = rows[0]?.cells.length === 1 ? 1 : 0;
  const first = rows[title]?.cells ?? [];
  const labels = first.every((cell) => cell.text.length < 80 && !isFigure(cell.text));
  const overFigures = rows.slice(title + 1, title + 3).filter((row) => isFigure(row.cells[1]?.text ?? '')).length > 1;
  return rows.length > title + 1 && labels && (first.length > 2 || overFigures) ? title + 1 : 0;
}

/** Restates each row of a table with the caption, and each cell beside its headers. */
export function tableRegions(rows: Row[], caption = ''): Region[] {
  const regions: Region[] = [];
  const headers: string[] = [];
  let headerRows = countHeaderRows(rows);
  let lead = caption ? `${caption.slice(0, MAX_LABEL).replace(/[.:]$/, '')}. ` : '';
  let section = '';
  for (const [row, cells] of layOut(rows)) {
    const alone = row.cells.length === 1 && (cells.length > 1 || headers.length > 1 || headerRows > 1);
    if (headerRows-- > 0) {
      if (alone) lead += `${row.cells[0]?.text.slice(0, MAX_LABEL)}. `;
      else {
        for (const [column, { text }] of cells.entries()) {
          const above = headers[column] ?? '';
          if (above !== text) headers[column] = `${above} ${text}`.trim().slice(0, MAX_LABEL);
        }
      }
    } else if (alone && cells.every((cell) => cell === row.cells[0])) {
      section = `${row.cells[0]?.text.slice(0, MAX_LABEL).replace(/:$/, '')}. `;
    } else {
      let reading = '';
      for (const [column, cell] of cells.entries()) {
        const header = headers[column];
        if (!cell.text || (cell === cells[column - 1] && header === headers[column - 1])) continue;
        reading += `${reading && '; '}${header ? `${header}: ` : ''}${cell.text}`;
      }
      if (reading)
        regions.push({ kind: 'table_row', start: row.start, end: row.end, reading: lead + section + reading });
    }
  }
  return regions;
}

export const byStart = (a: Span, b: Span) => a.start - b.start;
