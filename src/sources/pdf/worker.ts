import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../contract/errors.js';
import type { Reading } from '../reading.js';
import { layOut } from './layout.js';
import { type Line, pageLines } from './lines.js';
import { pdfMetadata } from './metadata.js';
import { infoField, loadPdfium } from './pdfium.js';

export type Reply = { reading: Reading } | { failure: string };

const MAX_PAGES = 20_000;
const PASSWORD_ERROR = 4;
/** A scanned page may still carry a stamp or a page number as text. */
const FEWEST_CHARACTERS = 12;

const pdfium = await loadPdfium();

function readPages(document: number, bytes: Uint8Array): Reading {
  const count = pdfium._FPDF_GetPageCount(document);
  if (count > MAX_PAGES) throw new Error(`It has ${count} pages, and the limit is ${MAX_PAGES}.`);
  const lines: Line[] = [];
  let unread = 0;
  for (let index = 0; index < count; index++) {
    const page = pdfium._FPDF_LoadPage(document, index);
    const found = page ? pageLines(pdfium, page, index + 1) : [];
    const characters = found.reduce((sum, line) => line.runs.reduce((all, run) => all + run.text.length, sum), 0);
    // A page that draws something other than its text may be a picture of more text.
    if (!page || (characters < FEWEST_CHARACTERS && pdfium._FPDFPage_CountObjects(page) > found.length)) unread++;
    for (const line of found) lines.push(line);
    if (page) pdfium._FPDF_ClosePage(page);
  }
  if (unread === count || lines.length === 0)
    throw new Error('The PDF has no text. If it is a scan, run OCR on it first.');
  const { text, regions } = layOut(lines);
  const sample = text.slice(0, 20_000);
  if (sample.replace(/[^\p{Co}\uFFFD]/gu, '').length * 3 > sample.length) {
    throw new Error("The PDF's fonts do not say which characters they draw. Run OCR on it first.");
  }
  return { text, regions, complete: unread === 0, ...pdfMetadata(bytes, lines, infoField(pdfium, document, 'Title')) };
}

function readPdf(bytes: Uint8Array): Reading {
  const pointer = pdfium.wasmExports.malloc(bytes.length);
  pdfium.HEAPU8.set(bytes, pointer);
  const document = pdfium._FPDF_LoadMemDocument(pointer, bytes.length, 0);
  try {
    if (document) return readPages(document, bytes);
    throw new Error(
      pdfium._FPDF_GetLastError() === PASSWORD_ERROR
        ? 'The PDF needs a password.'
        : 'It is not a PDF, or it is damaged.',
    );
  } finally {
    if (document) pdfium._FPDF_CloseDocument(document);
    pdfium.wasmExports.free(pointer);
  }
}

parentPort?.on('message', (bytes: Uint8Array) => {
  let reply: Reply;
  try {
    reply = { reading: readPdf(bytes) };
  } catch (error) {
    // After a trap, PDFium's memory cannot be trusted with another file.
    if ((error as Error).name === 'RuntimeError') throw error;
    reply = { failure: messageOf(error) };
  }
  parentPort?.postMessage(reply);
});
