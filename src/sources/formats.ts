import { extname } from 'node:path';
import { decodeText } from './decode.js';
import { readJson } from './json.js';
import { readMarkdown } from './markdown.js';
import { MAX_SOURCE_BYTES, MB, type Reading, unavailable } from './reading.js';

const DOCX = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';

const EXTENSIONS = {
  'text/html': ['.html', '.htm', '.xhtml'],
  'application/pdf': ['.pdf'],
  [DOCX]: ['.docx'],
  'text/markdown': ['.md', '.markdown', '.mdx'],
  'text/plain': ['.txt', '.text', '.rst', '.adoc'],
  'text/csv': ['.csv', '.tsv'],
  'application/json': ['.json'],
};

export type MediaType = keyof typeof EXTENSIONS;

const BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([type, extensions]) => extensions.map((ending) => [ending, type as MediaType])),
);

export const mediaTypeOfName = (name: string) => BY_EXTENSION.get(extname(name).toLowerCase());

export interface DocumentOrigin {
  /** Its address. The path's extension hints at the format, and may hold the date of publication. */
  url: string;
  /** The Content-Type that it came with. */
  contentType?: string;
  signal?: AbortSignal;
}

function mediaTypeOf(bytes: Uint8Array, { url, contentType = '' }: DocumentOrigin): MediaType {
  const head = Buffer.from(bytes.subarray(0, 1024)).toString('latin1');
  const named = mediaTypeOfName(URL.parse(url)?.pathname ?? url);
  if (/^\W{0,8}%PDF-/.test(head)) return 'application/pdf';
  if (head.startsWith('PK\x03\x04')) return DOCX;
  if (/html/i.test(contentType)) return 'text/html';
  if (/[/+]json\s*(?:;|$)/i.test(contentType)) return 'application/json';
  if (/^text\/csv/i.test(contentType)) return 'text/csv';
  if (/markdown/i.test(contentType) || named === 'text/markdown') return 'text/markdown';
  // A sign-in page is often saved under the name of the document that it stood in front of.
  if (named !== 'text/plain' && /^\W*(?:\?xml[^>]*>\W*)?(?:doctype html|html[\s>])/i.test(head)) return 'text/html';
  return named ?? (/pdf/i.test(contentType) ? 'application/pdf' : 'text/plain');
}

/** Kept, because under a module loader even a repeated import takes as long as reading a page. */
let htmlReader: typeof import('./html/read.js') | undefined;

/** A stray NUL, as exports leave, is not enough. */
const isBinary = (text: string) => text.includes('\0') && /[^\P{Cc}\s\0]|\0.\0.\0/u.test(text.slice(0, 4096));

async function readAs(type: MediaType, bytes: Uint8Array, origin: DocumentOrigin): Promise<Reading> {
  if (type === 'text/html') {
    htmlReader ??= await import('./html/read.js');
    return htmlReader.readHtml(bytes, origin);
  }
  if (type === 'application/pdf') return (await import('./pdf/read.js')).readPdf(bytes, origin.signal);
  if (type === DOCX) return (await import('./docx.js')).readDocx(bytes);
  const text = decodeText(bytes);
  if (isBinary(text)) throw unavailable('It is not HTML, PDF, DOCX, Markdown, JSON or text.');
  if (type === 'text/csv') return (await import('./csv.js')).readCsv(text);
  return (type === 'application/json' && readJson(text)) || readMarkdown(text);
}

export function checkSize(bytes: number): void {
  if (bytes > MAX_SOURCE_BYTES) {
    throw unavailable(
      `It has ${Math.ceil(bytes / MB)} MB, and the limit for one source is ${MAX_SOURCE_BYTES / MB} MB.`,
    );
  }
}

/** Reads the bytes of a document in any format that citewire knows. Throws `source_unavailable` if it has no text. */
export async function readDocument(bytes: Uint8Array, origin: DocumentOrigin): Promise<Reading> {
  checkSize(bytes.length);
  if (bytes.length === 0) throw unavailable('It is empty.');
  const media_type = mediaTypeOf(bytes, origin);
  const reading = await readAs(media_type, bytes, origin);
  if (!/\S/.test(reading.text)) throw unavailable('It has no text.');
  return { ...reading, media_type };
}
