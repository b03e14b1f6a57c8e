import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import JSZip from 'jszip';
import { onTestFinished } from 'vitest';
import { locateQuote } from '../../src/text/quote.js';

/** A folder with these files, that lives as long as the test. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'citewire-sources-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const accepts = (source, quote) => ['exact', 'normalized'].includes(locateQuote(source, quote).match);

export const textsOf = ({ text, regions = [] }, kind) =>
  regions
    .filter((region) => region.kind === kind || region.reason === kind)
    .map(({ start, end, reading }) => reading ?? text.slice(start, end));

export async function docxOf(body, parts = {}) {
  const w = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';
  const zip = new JSZip();
  zip.file('[Content_Types].xml', '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>');
  zip.file('word/document.xml', `<w:document ${w}><w:body>${body}</w:body></w:document>`);
  for (const [name, xml] of Object.entries(parts)) zip.file(name, xml.replace('NAMESPACE', w));
  return zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}
