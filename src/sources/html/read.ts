import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding.js';
import { decodeHTML } from 'entities/decode';
import sniffEncoding from 'html-encoding-sniffer';
import type { DocumentOrigin } from '../formats.js';
import { isWebUrl, type Reading } from '../reading.js';
import { isWhole } from './access.js';
import { linkedThings, publisherOf, titleOf } from './metadata.js';
import { type Page, parsePage } from './parse.js';
import { publicationDate } from './publication-date.js';

/** Browsers note the address at the top of a page that they save. */
const SAVED_FROM = /<!-- saved from url=\(\d+\)(\S+) -->|Page saved with SingleFile\s+url: (\S+)/;

function inUtf8(bytes: Buffer, contentType = ''): Buffer {
  // A page that was saved again as UTF-8 keeps its old declaration, and other encodings are never valid UTF-8 by chance.
  if (isUtf8(bytes)) return bytes.subarray(getBOMEncoding(bytes) ? 3 : 0);
  const transportLayerEncodingLabel = /charset=["']?([\w-]+)/i.exec(contentType)?.[1];
  // The sniffer stops at 1,024 bytes, where a browser also heeds a later declaration.
  const head = bytes.toString('latin1', 0, 65_536);
  const declaration = bytes.subarray(Math.max(0, head.search(/<meta[^<>]{0,200}charset/i)));
  return Buffer.from(
    legacyHookDecode(bytes, sniffEncoding(declaration, { transportLayerEncodingLabel }).toLowerCase()),
  );
}

/** Some pages show an article's opening and leave the rest to scripts, but state all of it in their linked data. */
function withArticleBody({ text, regions }: Page, stated: unknown): Pick<Page, 'text' | 'regions'> {
  if (typeof stated !== 'string' || stated.length <= text.length) return { text, regions };
  const body = stated.includes('</') ? parsePage(Buffer.from(stated)).text : decodeHTML(stated);
  if (body.length <= text.length) return { text, regions };
  const start = text.length + 2;
  const hidden = { kind: 'outside_main', reason: 'hidden', start, end: start + body.length } as const;
  return { text: `${text}\n\n${body}`, regions: [...regions, hidden] };
}

export function readHtml(bytes: Uint8Array, origin: DocumentOrigin): Reading {
  const html = inUtf8(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), origin.contentType);
  const page = parsePage(html);
  const things = linkedThings(page);
  const complete = isWhole(page, things);
  const saved = SAVED_FROM.exec(html.toString('utf8', 0, 2000));
  const own = page.signals.canonical ?? page.signals.meta.get('og:url');
  const canonical = [...new Set([own?.trim(), saved?.[1] ?? saved?.[2]].filter(isWebUrl))];
  const publisher = publisherOf(page, things);
  const { title, heading } = titleOf(page, things, publisher);
  const publication_date = publicationDate(page, things, [origin.url, ...canonical].filter(isWebUrl), heading);
  return {
    ...withArticleBody(page, complete ? things[0]?.articleBody : undefined),
    complete,
    title,
    publisher,
    publication_date,
    canonical,
  };
}
