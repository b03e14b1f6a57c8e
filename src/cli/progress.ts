import { printable } from '../report/printable.js';

export interface Progress {
  label: string;
  done: number;
  total: number;
}

export interface ProgressLine {
  update(progress: Progress): void;
  /** Call before writing anything else to the terminal. */
  clear(): void;
}

/** Work that ends sooner than this shows no progress at all. */
const QUIET_MS = 400;
const BAR = 24;

/** Progress on standard error: one line redrawn in a terminal, and a line every few seconds in a log. */
export function progressLine(): ProgressLine {
  const { stderr } = process;
  let due = performance.now() + QUIET_MS;
  let drawn = false;
  const clear = () => {
    if (drawn) stderr.write('\r\u001B[2K');
    drawn = false;
  };
  return {
    clear,
    update({ label, done, total }) {
      if (total > 0 && done >= total) return clear();
      if (performance.now() < due) return;
      due = performance.now() + (stderr.isTTY ? 80 : 5000);
      const share = total > 0 ? done / total : 0;
      const amount = total > 0 ? `${Math.floor(share * 100)}%` : String(done);
      if (!stderr.isTTY) return void stderr.write(`${printable(label)}: ${amount}\n`);
      const bar = '█'.repeat(Math.round(share * BAR)).padEnd(BAR, '░');
      stderr.write(`\r\u001B[2K${`${bar} ${amount} ${printable(label)}`.slice(0, (stderr.columns || 80) - 1)}`);
      drawn = true;
    },
  };
}
