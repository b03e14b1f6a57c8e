/** The index of the first item that passes a test which, once passed, holds for the rest; or the length. */
export function firstIndex<T>(items: ArrayLike<T>, passes: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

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
