import type { CaptureInit } from '../contract/capture.js';
import { type Page, withoutCutWords } from './retrieved.js';

export type Paged = CaptureInit & { page: Page };

/** A page, or a run of pages, as a capture. */
export function captureOfPage({ page, ...init }: Paged): CaptureInit {
  const text = withoutCutWords(init.text, { start: page.start > 0, end: !page.last });
  return { ...init, text, complete: page.start === 0 && page.last };
}

/** Joins the pages that touch. Each was a fresh download, so pages that overlap must agree where they do. */
export function joinPages(pages: readonly Paged[]): CaptureInit[] {
  const runs: Paged[] = [];
  let tail: { start: number; points: string[] } | undefined;
  for (const next of pages.toSorted((a, b) => a.page.start - b.page.start)) {
    const run = runs.at(-1);
    const points = [...next.text];
    const overlap = tail ? tail.start + tail.points.length - next.page.start : -1;
    const shared = tail?.points.slice(next.page.start - tail.start) ?? [];
    if (run && overlap >= 0 && shared.every((point, index) => point === (points[index] ?? point))) {
      if (points.length < overlap) continue;
      run.text += points.slice(overlap).join('');
      run.page = { ...run.page, last: next.page.last };
    } else runs.push({ ...next });
    tail = { start: next.page.start, points };
  }
  return runs.map(captureOfPage);
}
