import { DomUtils, parseDocument } from 'htmlparser2';
import JSZip from 'jszip';
import mammoth from 'mammoth';
import { messageOf } from '../contract/errors.js';
import { parsePage } from './html/parse.js';
import { MAX_SOURCE_BYTES, MB, oneLine, type Reading, unavailable } from './reading.js';

/** mammoth holds the whole tree, at about a kilobyte a tag. This is over a thousand pages. */
const MAX_TAGS = 1_000_000;

/** Unpacks the XML parts once to measure them, since the sizes that an archive declares can lie. */
async function checkUnpackedSize(zip: JSZip): Promise<void> {
  let [size, tags] = [0, 0];
  for (const part of zip.file(/^(?!word\/(?:media|embeddings|fonts)\/.*\.(?!xml)\w+$)/)) {
    await new Promise((resolve, reject) => {
      const stream = part.nodeStream().on('end', resolve).on('error', reject);
      stream.on('data', (chunk: Buffer) => {
        size += chunk.length;
        for (let at = chunk.indexOf('<'); at >= 0; at = chunk.indexOf('<', at + 1)) tags++;
        if (size <= MAX_SOURCE_BYTES && tags <= MAX_TAGS) return;
        stream.pause();
        reject(new Error(`unpacked, it is over the limit of ${MAX_SOURCE_BYTES / MB} MB or ${MAX_TAGS} XML tags`));
      });
    });
  }
}

/** mammoth passes hidden text off as visible. Struck out, it is marked as outside the main text. */
async function withHiddenTextStruck(zip: JSZip, bytes: Uint8Array): Promise<Buffer> {
  const xml = (await zip.file('word/document.xml')?.async('string')) ?? '';
  const struck = xml.replace(/<w:(?:vanish|dstrike)\b/g, '<w:strike');
  return struck === xml
    ? Buffer.from(bytes)
    : zip.file('word/document.xml', struck).generateAsync({ type: 'nodebuffer' });
}

/** Reads a Word document through HTML, which keeps its headings, tables and footnotes. */
export async function readDocx(bytes: Uint8Array): Promise<Reading> {
  try {
    const zip = await JSZip.loadAsync(bytes);
    if (!zip.file(/^word\//)[0]) throw new Error('it is some other ZIP archive');
    await checkUnpackedSize(zip);
    const { value: html } = await mammoth.convertToHtml(
      { buffer: await withHiddenTextStruck(zip, bytes) },
      {
        styleMap: ["p[style-name='Title'] => h1:fresh"],
        includeEmbeddedStyleMap: false,
        convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
      },
    );

    // mammoth starts every list at 1, whatever the document shows.
    const { text, regions } = parsePage(Buffer.from(html), { numbered: false });
    const properties = parseDocument((await zip.file('docProps/core.xml')?.async('string')) ?? '', { xmlMode: true });
    const stated = oneLine(DomUtils.textContent(DomUtils.getElementsByTagName('dc:title', properties)));
    const heading = regions.find((region) => region.kind === 'heading');
    // The file's dates are those of its template and its last save, so neither is a date of publication.
    return { text, regions, title: stated ?? oneLine(heading && text.slice(heading.start, heading.end)) };
  } catch (error) {
    throw unavailable(`It cannot be read as DOCX: ${messageOf(error)}.`, error);
  }
}
