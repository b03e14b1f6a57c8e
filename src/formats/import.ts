import type { Delivery } from '../contract/claim.js';
import { findHeader } from './csv-header.js';
import { looksLikeJson, readJson } from './json.js';
import { checkLimit, checkMatches } from './limits.js';
import { type ImportOptions, mergeSubmissions, unreadable } from './submission.js';
import { importItems } from './value.js';

function refuseBinary(text: string, file?: string): void {
  const kind = text.startsWith('%PDF-') ? 'a PDF' : text.startsWith('PK\x03\x04') ? 'an Office or ZIP file' : undefined;
  if (kind) throw unreadable(`this is ${kind}. Save an answer as Markdown or text, and a claim list as CSV.`, { file });
  if (text.includes('\0')) throw unreadable('this is not UTF-8 text: it has NUL bytes. Save it as UTF-8.', { file });
}

const FENCE = /^\s*```(?:jsonl?|ndjson|[ct]sv)?[ \t]*(?=[\r\n])/i;

/** A model asked for data often sends it in a code fence. Returns what is inside, on the lines where it stood. */
function unfenced(text: string): string {
  const opening = FENCE.exec(text.slice(0, 200))?.[0];
  const body = opening && text.slice(opening.length).trimEnd();
  if (!body || body.indexOf('\n```') !== body.length - 4) return text;
  return opening.replace(/[^\r\n]/g, '') + body.slice(0, -3);
}

/** Reads JSON, JSON Lines, a CSV or TSV claim list, or Markdown, telling which from the text itself. */
export async function importText(written: string, options: ImportOptions = {}): Promise<Delivery> {
  const { file } = options;
  checkLimit('characters', written.length);
  checkMatches('structures', written, /[\n{[]|\r(?!\n)/g);
  refuseBinary(written, file);
  const text = written.replace(/^\uFEFF/, '');
  if (text.trim() === '') return { claims: [] };
  const data = unfenced(text);
  if (looksLikeJson(data) || /\.(?:jsonl?|ndjson)$/i.test(file ?? '')) {
    const { items, alone, skipped = [] } = readJson(data, file);
    const submission = await importItems(items, alone);
    return skipped.length > 0 ? mergeSubmissions([submission, { claims: [], skipped }]) : submission;
  }
  const header = findHeader(data);
  if (header && (header.above === 0 || !/\.(?:md|markdown)$/i.test(file ?? ''))) {
    return (await import('./csv.js')).importCsv(data, header, options);
  }
  if (/\.[ct]sv$/i.test(file ?? '')) {
    throw unreadable('a claim list needs a header row with the columns "claim" and "url", and may have "quote".', {
      file,
      line: 1,
    });
  }
  return (await import('./markdown/index.js')).importMarkdown(text, options);
}

/** Reads envelopes, claims, A2A objects or a provider's response, telling which from its shape. A string is text. */
export async function importValue(value: unknown, options: ImportOptions = {}): Promise<Delivery> {
  if (typeof value === 'string') return importText(value, options);
  return importItems([{ value, location: options.file ? { file: options.file } : undefined }], true);
}
