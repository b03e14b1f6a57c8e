import { superscript } from '../scripts.js';
import { boxAt } from './box.js';
import { fontName, type Pdfium, SCRATCH_BYTES } from './pdfium.js';
import { type Marked, UnseenText } from './unseen.js';

/** A stretch of a line with no wide gap in it. */
export interface Run extends Marked {
  left: number;
  right: number;
}

export interface Line {
  runs: Run[];
  page: number;
  /** Of the baseline, from the foot of the page. */
  y: number;
  /** The font size of most of it. */
  size: number;
  upright: boolean;
  inMargin: boolean;
}

export const textOf = (line: Line) => line.runs.map((run) => run.text).join(' ');

/** Distances are in multiples of the font size. */
const NEW_LINE = 0.7;
const RAISED = 0.2;
const WIDE_GAP = 1.2;
const WORD_GAP = 0.18;
/** The share of a page's height, at each end, where running headers and footers stand. */
const MARGIN = 0.13;
/** PDFium's marks for a hyphen at the end of a line. */
const LINE_HYPHENS = [0x2, 0xfffe];
/** TeX sets an accent as a character of its own, before its letter. */
const ACCENTS: Record<string, string> = {
  '´': '\u0301',
  '¨': '\u0308',
  ˆ: '\u0302',
  '˜': '\u0303',
  ˇ: '\u030C',
  '`': '\u0300',
  '¸': '\u0327',
  '˚': '\u030A',
};

/** Journals set signs in this symbol font and leave its codes unmapped, so that −1.6 would read as 21.6. */
const MATH_PI_FONT = /MathematicalPi-One|GreekwithMathPi|AdvP7DA6/;
const MATH_PI: Record<string, string> = {
  1: '+',
  2: '−',
  3: '×',
  4: '÷',
  5: '=',
  6: '±',
  9: '′',
  ',': '<',
  '.': '>',
  '#': '≤',
  $: '≥',
};

/** The lines of a page, in the order in which it draws them. Typesetters draw a column whole before the next. */
export function pageLines(pdfium: Pdfium, page: number, number: number): Line[] {
  const textPage = pdfium._FPDFText_LoadPage(page);
  const scratch = pdfium.wasmExports.malloc(SCRATCH_BYTES);
  const height = pdfium._FPDF_GetPageHeightF(page);
  const float = (index: number) => pdfium.HEAPF32[scratch / 4 + index] as number;
  const unseen = new UnseenText(pdfium, page, scratch);
  const lines: Line[] = [];
  let line: Line | undefined;
  let font: string | undefined;
  let run: Run = { text: '', left: 0, right: 0 };
  let [object, size, y, votes, lastLeft] = [0, 0, 0, 0, 0];
  let [upright, spaced, wasRaised] = [true, false, false];

  for (let index = 0, count = pdfium._FPDFText_CountChars(textPage); index < count; index++) {
    const code = pdfium._FPDFText_GetUnicode(textPage, index);
    const isHyphen = LINE_HYPHENS.includes(code);
    if (code === 32 || code === 0xa0 || code === 9) spaced = true;
    if ((code <= 32 || code === 0xa0) && !isHyphen) continue;
    const current = pdfium._FPDFText_GetTextObject(textPage, index);
    const isNewObject = current !== object;
    if (isNewObject) {
      object = current;
      font = undefined;
      pdfium._FPDFText_GetMatrix(textPage, index, scratch);
      size = Math.abs(pdfium._FPDFText_GetFontSize(textPage, index)) * Math.hypot(float(2), float(3)) || 1;
      upright = Math.abs(float(1)) <= Math.abs(float(0)) / 10;
      pdfium._FPDFText_GetCharOrigin(textPage, index, scratch, scratch + 8);
      y = pdfium.HEAPF64[scratch / 8 + (upright ? 1 : 0)] as number;
    }
    pdfium._FPDFText_GetLooseCharBox(textPage, index, scratch);
    const box = boxAt(pdfium, scratch);
    const [left, right] = upright ? [box.left, box.right] : [box.bottom, box.top];
    let char = isHyphen ? '-' : code > 0x10ffff ? '\uFFFD' : String.fromCodePoint(code);
    if (MATH_PI[char]) {
      font ??= fontName(pdfium, textPage, index, scratch);
      if (MATH_PI_FONT.test(font)) char = MATH_PI[char] as string;
    }
    const em = Math.max(size, line?.size ?? 0);

    if (
      !line ||
      upright !== line.upright ||
      Math.abs(y - line.y) > NEW_LINE * em ||
      (em > 2 * size && left < lastLeft)
    ) {
      run = { text: '', left, right };
      const inMargin = upright && (y < height * MARGIN || y > height * (1 - MARGIN));
      line = { runs: [run], page: number, y, size, upright, inMargin };
      lines.push(line);
      votes = 0;
    } else if (left - run.right > WIDE_GAP * em) {
      run = { text: '', left, right };
      line.runs.push(run);
    } else if (spaced || (isNewObject && (left - run.right > WORD_GAP * em || right < run.left - em))) run.text += ' ';
    else if (ACCENTS[run.text.slice(-1)] && left < run.right - size / 10 && /\p{L}/u.test(char)) {
      char = (char.replace('ı', 'i') + ACCENTS[run.text.slice(-1)]).normalize();
      run.text = run.text.slice(0, -1);
    }

    // Text beside a drop cap is smaller and higher too, but far smaller.
    const raised = size < line.size * 0.9 && size > line.size * 0.5 && y - line.y > RAISED * em;
    // A line may open with a raised mark, which shows as one only when the text after it comes.
    if (run.text.length <= 3 && line.runs.length === 1 && line.size < size * 0.9 && line.y - y > RAISED * em) {
      run.text = superscript(run.text);
      votes = 0;
    }
    if (wasRaised && !raised && !spaced && /\d/.test(char)) run.text += ' ';
    if (!raised) votes += Math.abs(size - line.size) < 0.1 ? 1 : -1;
    if (votes < 0) Object.assign(line, { size, y });
    votes = Math.abs(votes);
    const start = run.text.length;
    // Some typesetters make a double quotation mark of two single ones.
    if ((char === '‘' || char === '’') && run.text.endsWith(char))
      run.text = run.text.slice(0, -1) + (char === '‘' ? '“' : '”');
    else run.text += raised ? superscript(char) : char;
    unseen.add(run, Math.min(start, run.text.length - 1), object, size, box);
    run.right = Math.max(run.right, right);
    [lastLeft, spaced, wasRaised] = [left, false, raised];
  }
  unseen.finish(number);
  pdfium.wasmExports.free(scratch);
  pdfium._FPDFText_ClosePage(textPage);
  return lines;
}
