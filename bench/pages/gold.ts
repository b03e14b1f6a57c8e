import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Reading } from '../../src/sources/index.js';
import { locateQuote } from '../../src/text/quote.js';
import { regionsAt } from '../../src/text/regions.js';

export interface GoldRow {
  file: string;
  url: string | null;
  title?: string;
  date?: string;
  passages: string[];
}

export const goldRows = (folder: string): GoldRow[] =>
  readFileSync(join(folder, 'gold.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export const share = (part: number, whole: number) => `${part}/${whole} (${((100 * part) / whole).toFixed(1)}%)`;

/** Counts the gold passages that the verifier's matcher accepts in what was read. */
export class QuoteTally {
  #all = 0;
  #accepted = 0;
  #flagged = 0;

  constructor(private readonly showMisses = false) {}

  add({ file, passages }: GoldRow, reading: Reading): void {
    for (const passage of passages) {
      const place = locateQuote(reading, passage);
      this.#all++;
      if (place.match === 'exact' || place.match === 'normalized') {
        this.#accepted++;
        if (regionsAt(reading.regions, 'outside_main', place).length > 0) this.#flagged++;
      } else if (this.showMisses) {
        const nearest = place.start === undefined ? '' : reading.text.slice(place.start, place.end);
        console.log(`${place.match} ${file}\n  quote  ${JSON.stringify(passage)}\n  source ${JSON.stringify(nearest)}`);
      }
    }
  }

  toString(): string {
    return `honest quotes accepted ${share(this.#accepted, this.#all)}, flagged as outside the main text ${this.#flagged}`;
  }
}
