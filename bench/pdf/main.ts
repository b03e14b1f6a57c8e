import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { readSourceFile } from '../../src/sources/index.js';
import { goldRows, MetadataTally, QuoteTally } from '../pages/gold.js';

// npm run build && npm run bench -- pdf DATA [--misses]
const { values, positionals } = parseArgs({ allowPositionals: true, options: { misses: { type: 'boolean' } } });
const folder = join(positionals[0] ?? '', 'pdf');
const quotes = new QuoteTally(values.misses);
const metadata = new MetadataTally(values.misses);
let [pages, elapsed] = [0, 0];
for (const row of goldRows(folder)) {
  const before = performance.now();
  const capture = await readSourceFile(join(folder, row.file));
  elapsed += performance.now() - before;
  pages += capture.regions?.filter((region) => region.kind === 'page').length ?? 0;
  quotes.add(row, capture);
  metadata.add(row, capture);
}
console.log(`${quotes}\n${metadata}\n${pages} pages, ${(elapsed / pages).toFixed(1)} ms a page, start-up included`);
