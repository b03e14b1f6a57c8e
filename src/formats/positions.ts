import { firstIndex } from '../text/first-index.js';

export const LINE_BREAK = /\r\n?|\n/g;

export function lineStarts(text: string): number[] {
  const starts = [0];
  for (const match of text.matchAll(LINE_BREAK)) starts.push(match.index + match[0].length);
  return starts;
}

/** The line, counted from 1, on which an offset stands. */
export function lineAt(starts: number[], offset: number): number {
  return firstIndex(starts, (start) => start > offset);
}
