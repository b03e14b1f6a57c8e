import { decodeXML } from 'entities/decode';
import { findDates, parseDate } from '../dates.js';
import { lettersOf, oneLine, type Reading } from '../reading.js';
import { bodySize } from './layout.js';
import { type Line, textOf } from './lines.js';

const PUBLISHED =
  /(?:\bpublished(?: online| on)?|publication date|date of (?:publication|issue)|available online|release date|veröffentlicht(?: am)?|publié le|publicado(?: el| em)?|pubblicato il) ?:? ?$/i;
/** What programs write for a title when the author gave none. */
const NO_TITLE =
  /^(?:untitled|microsoft |unknown|document\d*$|powerpoint|about:)|\.(?:docx?|pdf|indd|dvi|tex|qxd|fm|html?)$|\d\.\.\d|^\S*$/i;

/** Reads a field of the XMP packet, which stands uncompressed so that programs can find it. */
function xmpField(xmp: string, name: string): string | null {
  const value = new RegExp(`<${name}(?: [^>]*)?>(?:\\s*<rdf:[^>]*>)*([^<]*)|\\b${name}="([^"]*)"`).exec(xmp);
  return oneLine(decodeXML(value?.[1] ?? value?.[2] ?? ''));
}

/** The lines in the largest type on the first page, if they stand out and read as a title. */
function printedTitle(front: Line[]): string | null {
  const worded = front.filter(
    (line) => line.upright && /\p{L}{2}.* .*\p{L}{2}|[\p{sc=Han}]{4}/u.test(textOf(line).slice(0, 200)),
  );
  const largest = worded.reduce((size, line) => Math.max(size, line.size), 0);
  if (largest < bodySize(front) * 1.2) return null;
  const first = front.findIndex((line) => line.size === largest && worded.includes(line));
  const after = front.findIndex((line, index) => index > first && Math.abs(line.size - largest) > 0.2);
  return oneLine(
    front
      .slice(first, after < 0 ? undefined : after)
      .map(textOf)
      .join(' '),
  );
}

function printedDate(lines: Line[]): string | null {
  const dates = new Set<string>();
  for (const [index, line] of lines.entries()) {
    const own = textOf(line);
    if (!/publi|pubbl|online|date|veröff/i.test(own)) continue;
    const text = [line, ...lines.slice(index + 1, index + 2)].map(textOf).join(' ').slice(0, 400);
    for (const { date, start } of findDates(text)) {
      const before = text.slice(0, start);
      // In a sentence, as in "the report was published on", the date is another work's.
      if (PUBLISHED.test(before) && !/\p{Ll}{2} published(?: online| on)? ?$/u.test(before)) dates.add(date);
    }
  }
  return dates.size === 1 ? ([...dates][0] as string) : null;
}

/** What a PDF states of itself. The dates on which the file was made and changed are not dates of publication. */
export function pdfMetadata(bytes: Uint8Array, lines: Line[], infoTitle: string): Omit<Reading, 'text'> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = file.lastIndexOf('<x:xmpmeta');
  const xmp = start < 0 ? '' : (file.toString('utf8', start, start + 50_000).split('</x:xmpmeta>')[0] as string);
  const front = lines.filter((line) => line.page === lines[0]?.page).slice(0, 500);
  const stated = [oneLine(infoTitle), xmpField(xmp, 'dc:title')].find((title) => title && !NO_TITLE.test(title));
  const isPrinted = stated && lettersOf(front.map(textOf).join('')).includes(lettersOf(stated));
  const doi = xmpField(xmp, 'prism:doi');
  return {
    title: isPrinted ? stated : (printedTitle(front) ?? stated ?? null),
    publisher: xmpField(xmp, 'dc:publisher'),
    publication_date:
      printedDate(front) ??
      parseDate(xmpField(xmp, 'prism:publicationDate')) ??
      printedDate(lines.filter((line) => /^Received\b|^Published:? [^.]*$/.test(line.runs[0]?.text ?? ''))),
    ...(doi?.startsWith('10.') && { canonical: [`https://doi.org/${doi}`] }),
  };
}
