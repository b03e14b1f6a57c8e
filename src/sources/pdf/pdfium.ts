import { PDFiumModule } from '@hyzyla/pdfium';

type Call = (...values: number[]) => number;

type Name =
  | 'InitLibrary'
  | 'LoadMemDocument'
  | 'CloseDocument'
  | 'GetLastError'
  | 'GetPageCount'
  | 'LoadPage'
  | 'ClosePage'
  | 'GetPageHeightF'
  | 'GetPageBoundingBox'
  | 'RenderPageBitmap'
  | 'GetMetaText';
type TextName =
  | 'LoadPage'
  | 'ClosePage'
  | 'CountChars'
  | 'GetUnicode'
  | 'GetTextObject'
  | 'GetFontSize'
  | 'GetFontInfo'
  | 'GetMatrix'
  | 'GetCharOrigin'
  | 'GetLooseCharBox';
type DrawingName =
  | `Page_${'CountObjects' | 'GetObject' | 'SetRotation'}`
  | `PageObj_${'GetType' | 'GetBounds' | 'GetFillColor' | 'SetIsActive'}`
  | `Bitmap_${'Create' | 'FillRect' | 'GetBuffer' | 'Destroy'}`
  | 'Path_GetDrawMode'
  | 'TextObj_GetTextRenderMode';

/** PDFium's C interface. The package's own classes give a page's text, but not where its characters stand. */
export type Pdfium = Record<`_FPDF_${Name}` | `_FPDFText_${TextName}` | `_FPDF${DrawingName}`, Call> & {
  wasmExports: { malloc: Call; free: Call };
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  HEAPF32: Float32Array;
  HEAPF64: Float64Array;
};

export async function loadPdfium(): Promise<Pdfium> {
  const pdfium = await (PDFiumModule as unknown as (options: object) => Promise<Pdfium>)({});
  pdfium._FPDF_InitLibrary();
  return pdfium;
}

export const SCRATCH_BYTES = 256;

export function fontName(pdfium: Pdfium, textPage: number, index: number, scratch: number): string {
  const length = pdfium._FPDFText_GetFontInfo(textPage, index, scratch, SCRATCH_BYTES, 0);
  return length > SCRATCH_BYTES ? '' : String.fromCharCode(...pdfium.HEAPU8.subarray(scratch, scratch + length));
}

/** A field of the document's information dictionary. */
export function infoField(pdfium: Pdfium, document: number, name: string): string {
  const SIZE = 2048;
  const buffer = pdfium.wasmExports.malloc(2 * SIZE);
  pdfium.HEAPU8.set(Buffer.from(`${name}\0`), buffer + SIZE);
  const length = pdfium._FPDF_GetMetaText(document, buffer + SIZE, buffer, SIZE);
  const value =
    length > SIZE ? '' : Buffer.from(pdfium.HEAPU8.subarray(buffer, buffer + length - 2)).toString('utf16le');
  pdfium.wasmExports.free(buffer);
  return value;
}
