import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';

import { goldRows, MetadataTally, QuoteTally } from './gold.js';

// The built code is what users run, and tsx slows the closures of the source.
const { readDocument }: typeof import('../../src/sources/index.js') = await import(
  new URL('../../dist/sources/index.js', import.meta.url).href
);

// npm run build && npm run bench -- pages DATA [--misses] [--speed PAGES]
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

/** Processor time, which other work on the machine disturbs less than the clock. */
function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function speed(sample: typeof pages): Promise<void> {
  const { Readability } = await import('@mozilla/readability');
  const { parseHTML } = await import('linkedom');
  const sides = [
    read,
    ({ bytes }: (typeof pages)[number]) => new Readability(parseHTML(bytes.toString()).document).parse(),
  ];
  const best = sides.map(() => Number.POSITIVE_INFINITY);
  // The sides take turns by whole rounds, so that neither pays for collecting the other's garbage.
  for (let round = 0; round < 5; round++) {
    for (const [side, run] of sides.entries()) {
      const before = cpuMs();
      for (const page of sample) await (async () => run(page))().catch(() => {});
      best[side] = Math.min(best[side] as number, (cpuMs() - before) / sample.length);
    }
  }
  const [ours = 0, theirs = 0] = best;
  console.log(
    `citewire ${ours.toFixed(2)} ms of CPU a page, Readability on linkedom ${theirs.toFixed(1)} ms: ${(theirs / ours).toFixed(1)}x`,
  );
}

await (values.speed ? speed(pages.slice(0, Number(values.speed))) : accuracy());
