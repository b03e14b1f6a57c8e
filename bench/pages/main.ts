import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { readDocument } from '../../src/sources/index.js';
import { goldRows, QuoteTally, share } from './gold.js';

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
const letters = (text?: string | null) => text?.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

async function accuracy(): Promise<void> {
  const quotes = new QuoteTally(values.misses);
  const count = { dated: 0, right: 0, wrong: 0, titled: 0, titles: 0, refused: 0, partial: 0 };
  for (const page of pages) {
    const reading = await read(page).catch((error) => void miss('refused', page.file, error.message));
    quotes.add(page, reading ?? { text: '' });
    if (!reading) count.refused++;
    if (reading?.complete === false) count.partial++;
    if (page.title) count.titled++;
    if (page.title && letters(page.title) === letters(reading?.title)) count.titles++;
    if (!page.date) continue;
    count.dated++;
    if (reading?.publication_date === page.date) count.right++;
    else {
      if (reading?.publication_date) count.wrong++;
      miss('date', page.file, page.date, reading?.publication_date);
    }
  }
  console.log(`${pages.length} pages, ${count.refused} refused, ${count.partial} read as partial\n${quotes}`);
  console.log(`dates right ${share(count.right, count.dated)}, wrong ${share(count.wrong, count.dated)}`);
  console.log(`titles right ${share(count.titles, count.titled)}`);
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
