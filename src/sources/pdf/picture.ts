import { areaOf, around, type Box } from './box.js';
import type { Pdfium } from './pdfium.js';

/** Pixels to a point: enough to tell the strokes of small print apart. */
const SCALE = 1.5;
const MOST_PIXELS = 4_000_000;
/** Of 255. A reader does not notice a smaller step between neighbouring pixels. */
const FAINTEST_EDGE = 12;
const RULE_ROWS = 3;
const WHITE = 0xffffffff;

/** How much ink starts or stops inside a box: the length of its upright and level edges, in points. */
export interface Edges {
  upright: number;
  level: number;
}

function differ(a = 0, b = 0): boolean {
  for (let shift = 0; a !== b && shift < 24; shift += 8) {
    if (Math.abs(((a >> shift) & 255) - ((b >> shift) & 255)) >= FAINTEST_EDGE) return true;
  }
  return false;
}

/** Draws the part of a page that holds some boxes, and measures each. `sheet` is the page's own box. */
export function edgesIn(pdfium: Pdfium, page: number, sheet: Box, boxes: Box[]): Edges[] {
  const area = boxes.reduce(around);
  const scale = Math.min(SCALE, Math.sqrt(MOST_PIXELS / areaOf(area)));
  const across = (x: number) => Math.round((Math.max(sheet.left, Math.min(x, sheet.right)) - sheet.left) * scale);
  const down = (y: number) => Math.round((sheet.top - Math.max(sheet.bottom, Math.min(y, sheet.top))) * scale);
  const [left, top] = [across(area.left), down(area.top)];
  const [width, height] = [across(area.right) - left + 1, down(area.bottom) - top + 1];
  const bitmap = pdfium._FPDFBitmap_Create(width, height, 0);
  if (!bitmap) throw new Error('A page is too large to be drawn.');
  pdfium._FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
  // The boxes are on the page as it lies before it is turned.
  pdfium._FPDFPage_SetRotation(page, 0);
  pdfium._FPDF_RenderPageBitmap(bitmap, page, -left, -top, across(sheet.right), down(sheet.bottom), 0, 0);
  const pixels = pdfium.HEAPU32.subarray(pdfium._FPDFBitmap_GetBuffer(bitmap) / 4);
  const edges = boxes.map((box) => {
    const rows: number[] = [];
    let level = 0;
    const [from, to] = [across(box.left) - left, across(box.right) - left];
    for (let y = down(box.top) - top, last = down(box.bottom) - top; y < last; y++) {
      let upright = 0;
      for (let at = y * width + from; at < y * width + to; at++) {
        if (differ(pixels[at], pixels[at + 1])) upright++;
        if (differ(pixels[at], pixels[at + width])) level++;
      }
      rows.push(upright);
    }
    // White letters that cross a rule cut it to pieces, so the rows that a rule could fill do not count.
    const counted = rows.sort((a, b) => b - a).slice(Math.min(RULE_ROWS, Math.floor(rows.length / 5)));
    return { upright: counted.reduce((sum, row) => sum + row, 0) / scale, level: level / scale };
  });
  pdfium._FPDFBitmap_Destroy(bitmap);
  return edges;
}
