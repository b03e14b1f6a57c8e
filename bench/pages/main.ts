import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { readDocument } from '../../src/sources/index.js';
import { goldRows, MetadataTally, QuoteTally } from './gold.js';

// npm run bench -- pages DATA [--misses] [--speed PAGES]
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: 'boolean' }, speed: { type: 'string' } },
});
const folder = join(positionals[0] ?? '', 'pages');
const pages = goldRows(folder).map((row) => ({ ...row, bytes: gunzipSync(readFileSync(join(folder, row.file))) }));
const read = ({ bytes, url }: (typeof pages)[number]) =>
  readDocument(bytes, { url: url ?? '', contentType: 'text/html' });
const miss = (...words: unknown[]) => values.misses && console.log(...words);

async function accuracy(): Promise<void> {
  const quotes = new QuoteTally(values.misses);
  const metadata = new MetadataTally(values.misses);
  let [refused, partial] = [0, 0];
  for (const page of pages) {
    const reading = await read(page).catch((error) => void miss('refused', page.file, error.message));
    quotes.add(page, reading ?? { text: '' });
    metadata.add(page, reading ?? { text: '' });
    if (!reading) refused++;
    if (reading?.complete === false) partial++;
  }
  console.log(`${pages.length} pages, ${refused} refused, ${partial} read as partial\n${quotes}\n${metadata}`);
}

async function speed(sample: typeof pages): Promise<void> {
  const { Readability } = await import('@mozilla/readability');
  const { parseHTML } = await import('linkedom');
  const sides = [
    read,
    ({ bytes }: (typeof pages)[number]) => new Readability(parseHTML(bytes.toString()).document).parse(),
  ];
  const totals = [0, 0];
  // The first round warms both sides up.
  for (const timed of [false, true]) {
    for (const page of sample) {
      for (const [side, run] of sides.entries()) {
        const before = performance.now();
        await Promise.resolve(page)
          .then(run as (page: unknown) => unknown)
          .catch(() => {});
        if (timed) totals[side] = (totals[side] ?? 0) + performance.now() - before;
      }
    }
  }
  const [ours = 0, theirs = 0] = totals.map((total) => total / sample.length);
  console.log(
    `citewire ${ours.toFixed(2)} ms a page, Readability on linkedom ${theirs.toFixed(1)} ms: ${(theirs / ours).toFixed(1)}x`,
  );
}

await (values.speed ? speed(pages.slice(0, Number(values.speed))) : accuracy());
