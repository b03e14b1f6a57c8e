import type { Pdfium } from './pdfium.js';

/** In points, from the foot of the page. */
export interface Box {
  left: number;
  bottom: number;
  right: number;
  top: number;
}

export const overlap = (a: Box, b: Box) => a.left < b.right && b.left < a.right && a.bottom < b.top && b.bottom < a.top;

export const around = (a: Box, b: Box): Box => ({
  left: Math.min(a.left, b.left),
  bottom: Math.min(a.bottom, b.bottom),
  right: Math.max(a.right, b.right),
  top: Math.max(a.top, b.top),
});

export const areaOf = (box: Box) => (box.right - box.left) * (box.top - box.bottom);

export const longSide = (box: Box) => Math.max(box.right - box.left, box.top - box.bottom);

/** Reads the rectangle that PDFium has written at a pointer. */
export function boxAt({ HEAPF32 }: Pdfium, pointer: number): Box {
  const side = (index: number) => HEAPF32[pointer / 4 + index] as number;
  return { left: side(0), top: side(1), right: side(2), bottom: side(3) };
}
