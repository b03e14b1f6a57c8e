import type { Span } from '../../contract/capture.js';
import { areaOf, around, type Box, boxAt, longSide, overlap } from './box.js';
import { Paint } from './paint.js';
import type { Pdfium } from './pdfium.js';
import { type Edges, edgesIn } from './picture.js';

/** No reader can see text under this size, in points. */
const SMALLEST_VISIBLE = 1.5;
/** Writing of any size has several times its length in edges each way. A rule that crosses a blank has them one way. */
const FEWEST_EDGES = 0.6;
/** Drawing a scan takes many times as long as reading it, so that a whole book would run out of time. */
const LAST_SCAN_DRAWN = 10;
/** A scan has no more ordinary text than a stamp or a library's notice. */
const LONGEST_STAMP = 200;

/** Some text, and the ranges of it that cannot be seen. */
export interface Marked {
  text: string;
  hidden?: Span[];
}

/** Neighbouring characters of a run that are hidden for sure, or else may be. */
interface Patch extends Span {
  run: Marked;
  box: Box;
  sure: boolean;
}

function looksWritten({ run, start, end, box }: Patch, { upright, level }: Edges): boolean {
  // A dash, a stop or an "l" is itself a mere stroke.
  if (!/[\p{L}\p{N}].{2}/u.test(run.text.slice(start, end))) return upright + level > 0;
  return Math.min(upright, level) >= FEWEST_EDGES * longSide(box);
}

/**
 * Finds the text of a page that a reader cannot see. Text whose paint leaves doubt is drawn, and counts as seen if its
 * place then shows writing: its own, as on a dark box, or that of the scan under an OCR layer.
 */
export class UnseenText {
  readonly #paint: Paint;
  readonly #sheet: Box;
  readonly #patches: Patch[] = [];
  /** The text objects that are in no doubt. */
  readonly #plain: number[] = [];
  #plainLength = 0;
  #open: Patch | undefined;
  #object = 0;
  #inDoubt = false;

  constructor(
    private readonly pdfium: Pdfium,
    private readonly page: number,
    scratch: number,
  ) {
    this.#paint = new Paint(pdfium, page, scratch);
    pdfium._FPDF_GetPageBoundingBox(page, scratch);
    this.#sheet = boxAt(pdfium, scratch);
  }

  /** Takes the character that has just been put in a run from `start` on. */
  add(run: Marked, start: number, object: number, size: number, box: Box): void {
    if (object !== this.#object) {
      this.#object = object;
      this.#inDoubt = this.#paint.mayHide(object);
      if (!this.#inDoubt) this.#plain.push(object);
    }
    // A Type 3 font may state any size, so the box must agree.
    const tiny = size < SMALLEST_VISIBLE && longSide(box) < 1.3 * SMALLEST_VISIBLE;
    const sure = tiny || !overlap(box, this.#sheet);
    const open = this.#open;
    if (!this.#inDoubt) this.#plainLength++;
    if (!sure && !this.#inDoubt) this.#open = undefined;
    else if (open?.run === run && open.sure === sure)
      Object.assign(open, { end: run.text.length, box: around(open.box, box) });
    else {
      this.#open = { run, start, end: run.text.length, box, sure };
      this.#patches.push(this.#open);
    }
  }

  /** Marks the runs. The page is not fit to be read or drawn afterwards. */
  finish(pageNumber: number): void {
    const isScan = this.#plainLength <= LONGEST_STAMP && this.#paint.largestPicture > areaOf(this.#sheet) / 2;
    const doubted = this.#patches.filter(({ sure }) => !sure);
    if (doubted.length > 0 && !(isScan && pageNumber > LAST_SCAN_DRAWN)) {
      // White words laid over black ones must not pass for writing.
      for (const object of this.#plain) this.pdfium._FPDFPageObj_SetIsActive(object, 0);
      const boxes = doubted.map(({ box }) => box);
      const edges = edgesIn(this.pdfium, this.page, this.#sheet, boxes);
      for (const [at, patch] of doubted.entries()) patch.sure = !looksWritten(patch, edges[at] as Edges);
    }
    for (const { run, start, end, sure } of this.#patches) {
      if (!sure) continue;
      run.hidden ??= [];
      run.hidden.push({ start, end });
    }
  }
}
