import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { type Capture, createCapture, findQuote, verify } from 'citewire';
import { readDocument } from 'citewire/sources';
import { EDITS, seeded } from './edits.js';

const TRIES_OF_EACH_EDIT = 4;

interface Gold {
  file: string;
  url: string;
  passages: string[];
}

async function* sourcesIn(folder: string): AsyncGenerator<{ capture: Capture; passages: string[] }> {
  for (const line of readFileSync(join(folder, 'gold.jsonl'), 'utf8').trim().split('\n')) {
    const { file, url, passages } = JSON.parse(line) as Gold;
    const bytes = readFileSync(join(folder, file));
    const reading = await readDocument(file.endsWith('.gz') ? gunzipSync(bytes) : bytes, { url }).catch(
      () => undefined,
    );
    if (!reading) continue;
    const capture = createCapture({ ...reading, url, complete: true });
    yield { capture, passages: passages.map((each) => each.trim()).filter((each) => findQuote(capture, each)) };
  }
}

/** An edit can give words that the source has elsewhere. This test for that shares no code with the matcher. */
function standsInSource(text: string, quote: string): boolean {
  const pattern = quote
    .trim()
    .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    .replace(/\s+/g, '\\s+');
  return new RegExp(`(?<![\\p{L}\\p{N}]|\\d[.,])${pattern}(?![\\p{L}\\p{N}%]|[.,]\\d)`, 'u').test(text);
}

/** Alters the gold passages in every way of `EDITS`, and counts those that `verify` accepts. */
export async function measureAltered(data: string, seed: number): Promise<void> {
  const random = seeded(seed);
  const counts = Object.fromEntries(Object.keys(EDITS).map((kind) => [kind, { edits: 0, accepted: 0 }]));
  let honest = 0;
  for (const set of ['pages', 'pdf']) {
    for await (const { capture, passages } of sourcesIn(join(data, set))) {
      const quotes = new Map<string, string>();
      for (const passage of passages) {
        for (const [kind, edit] of Object.entries(EDITS)) {
          for (let tried = 0; tried < TRIES_OF_EACH_EDIT; tried++) {
            const quote = edit(passage, random, passages[random(passages.length)] as string);
            if (quote && quote !== passage) quotes.set(quote, kind);
          }
        }
      }
      const claims = [...quotes.keys()].map((quote) => ({ claim: quote, citations: [{ url: capture.url, quote }] }));
      const sources = { resolve: async () => ({ status: 'found' as const, captures: [capture], live: false }) };
      for (const [at, { verdict }] of (await verify(claims, { sources, judge: 'none' })).claims.entries()) {
        const quote = claims[at]?.claim as string;
        const count = counts[quotes.get(quote) as string] as { edits: number; accepted: number };
        if (verdict === 'quoted' && standsInSource(capture.text, quote)) honest++;
        else count.edits++;
        if (verdict !== 'quoted' || standsInSource(capture.text, quote)) continue;
        count.accepted++;
        console.log(`Accepted, ${quotes.get(quote)}: ${JSON.stringify(quote)} in ${capture.url}`);
      }
    }
  }
  const total = (field: 'edits' | 'accepted') => Object.values(counts).reduce((sum, count) => sum + count[field], 0);
  console.table({ ...counts, all: { edits: total('edits'), accepted: total('accepted') } });
  console.log(`${honest} more edits gave words that the source really has, and are not counted.`);
}
