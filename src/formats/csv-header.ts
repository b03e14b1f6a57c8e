import { type Column, columnOf } from './claim-list.js';
import { LINE_BREAK } from './positions.js';

export interface Header {
  delimiter: string;
  /** The count of lines above it: a title, notes, or Excel's `sep=`. */
  above: number;
}

const DELIMITERS = [',', ';', '\t', '|'];
/** How far down a title and notes may push the header. */
const SEARCHED_LINES = 30;

/** Finds the header row of a claim list, which also tells its delimiter. */
export function findHeader(text: string): Header | undefined {
  const lines = text.slice(0, 64 * 1024).split(LINE_BREAK, SEARCHED_LINES + 1);
  for (const [above, line] of lines.slice(0, SEARCHED_LINES).entries()) {
    if (/^\s*(?:```|~~~)/.test(line)) return undefined;
    for (const delimiter of DELIMITERS) {
      const columns = new Set<Column | undefined>(line.split(delimiter).map((cell) => columnOf(cell)?.column));
      const isMarkdownTable = delimiter === '|' && /^[\s|:-]*-[\s|:-]*$/.test((lines[above + 1] ?? '').slice(0, 200));
      // On the first line, a claim column beside a quote column is enough: its rows are then uncited, and not prose.
      const isHeader = columns.has('url') || (above === 0 && columns.has('quote'));
      if (columns.has('claim') && isHeader && !isMarkdownTable) return { delimiter, above };
    }
  }
  return undefined;
}
