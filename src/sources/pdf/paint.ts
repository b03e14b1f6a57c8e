import { areaOf, type Box, boxAt, overlap } from './box.js';
import type { Pdfium } from './pdfium.js';

type Colour = [red: number, green: number, blue: number, alpha: number];

const [PATH, IMAGE, FORM] = [2, 3, 5];
/** Text render modes. Any other strokes, clips or draws nothing. */
const FILL_ONLY = 0;
const PAPER: Colour = [255, 255, 255, 255];
/** Of 255. Colours this close, or this faint, are worth a look. */
const LITTLE = 48;
/** A thinner shape is a rule, and hides nothing. */
const THINNEST_SHAPE = 3;
/** Bounds the work for a map or a plot. */
const MOST_SHAPES = 2000;

const alike = (a: Colour, b: Colour) =>
  Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2])) < LITTLE;

/** How the objects of a page are painted. It is cheap to ask, and spares most pages from being drawn. */
export class Paint {
  /** The area of the largest image, or of a form, which may hold one. */
  readonly largestPicture: number = 0;
  readonly #order = new Map<number, number>();
  readonly #shapes: { box: Box; colour: Colour; order: number }[] = [];

  constructor(
    private readonly pdfium: Pdfium,
    page: number,
    private readonly scratch: number,
  ) {
    for (let order = 0, count = pdfium._FPDFPage_CountObjects(page); order < count; order++) {
      const object = pdfium._FPDFPage_GetObject(page, order);
      this.#order.set(object, order);
      const type = pdfium._FPDFPageObj_GetType(object);
      if (type === IMAGE || type === FORM)
        this.largestPicture = Math.max(this.largestPicture, areaOf(this.#bounds(object)));
      if (type !== PATH || this.#shapes.length === MOST_SHAPES) continue;
      pdfium._FPDFPath_GetDrawMode(object, scratch, scratch + 4);
      if (!pdfium.HEAPU32[scratch / 4]) continue;
      const box = this.#bounds(object);
      if (Math.min(box.right - box.left, box.top - box.bottom) < THINNEST_SHAPE) continue;
      this.#shapes.push({ box, colour: this.#fill(object), order });
    }
  }

  /** Whether a text object is unpainted, faint, the colour of what is behind it, or under a shape. */
  mayHide(object: number): boolean {
    if (this.pdfium._FPDFTextObj_GetTextRenderMode(object) !== FILL_ONLY) return true;
    const colour = this.#fill(object);
    if (colour[3] < LITTLE || alike(colour, PAPER)) return true;
    // The bounds of an object inside a form are not the page's.
    const order = this.#order.get(object);
    if (order === undefined || this.#shapes.length === 0) return false;
    const box = this.#bounds(object);
    return this.#shapes.some(
      (shape) => overlap(shape.box, box) && (shape.order > order || alike(shape.colour, colour)),
    );
  }

  /** A pattern has no one colour, and is taken for the paper's so that it gets a look. */
  #fill(object: number): Colour {
    const { pdfium, scratch } = this;
    if (!pdfium._FPDFPageObj_GetFillColor(object, scratch, scratch + 4, scratch + 8, scratch + 12)) return PAPER;
    const value = (at: number) => pdfium.HEAPU32[scratch / 4 + at] as number;
    return [value(0), value(1), value(2), value(3)];
  }

  #bounds(object: number): Box {
    const { pdfium, scratch } = this;
    pdfium._FPDFPageObj_GetBounds(object, scratch, scratch + 12, scratch + 8, scratch + 4);
    return boxAt(pdfium, scratch);
  }
}
