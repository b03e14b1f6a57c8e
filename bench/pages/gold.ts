import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Reading } from '../../src/sources/index.js';
import { lettersOf } from '../../src/sources/reading.js';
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

/** Some gold passages were cut inside a word. The verifier must refuse those, so they are not honest quotes. */
function isClipped(text: string, passage: string): boolean {
  const quote = passage.trim();
  const at = text.indexOf(quote);
  const splitsWord = (edge: number) => /^[\p{L}\p{N}]{2}$/u.test(text.slice(edge - 1, edge + 1));
  return at >= 0 && (splitsWord(at) || splitsWord(at + quote.length));
}

/** Counts the gold passages that the verifier's matcher accepts in what was read. */
export class QuoteTally {
  #all = 0;
  #accepted = 0;
  #flagged = 0;
  #clipped = 0;

  constructor(private readonly showMisses = false) {}

  add({ file, passages }: GoldRow, reading: Reading): void {
    for (const passage of passages) {
      const place = locateQuote(reading, passage);
      this.#all++;
      if (place.match === 'exact' || place.match === 'normalized') {
        this.#accepted++;
        if (regionsAt(reading.regions, 'outside_main', place).length > 0) this.#flagged++;
      } else if (isClipped(reading.text, passage)) this.#clipped++;
      else if (this.showMisses) {
        const nearest = place.start === undefined ? '' : reading.text.slice(place.start, place.end);
        console.log(`${place.match} ${file}\n  quote  ${JSON.stringify(passage)}\n  source ${JSON.stringify(nearest)}`);
      }
    }
  }

  toString(): string {
    return (
      `passages accepted ${share(this.#accepted, this.#all)}; without the ${this.#clipped} cut inside a word, ` +
      `${share(this.#accepted, this.#all - this.#clipped)}; flagged as outside the main text ${this.#flagged}`
    );
  }
}

export class MetadataTally {
  readonly #count = { dated: 0, right: 0, wrong: 0, titled: 0, titles: 0 };

  constructor(private readonly showMisses = false) {}

  add({ file, title, date }: GoldRow, reading: Reading): void {
    const count = this.#count;
    if (title) count.titled++;
    if (title && lettersOf(title) === lettersOf(reading.title ?? '')) count.titles++;
    else if (title && this.showMisses) console.log(`title ${file}: ${title} ≠ ${reading.title}`);
    if (!date) return;
    count.dated++;
    if (reading.publication_date === date) count.right++;
    else if (reading.publication_date) count.wrong++;
    if (reading.publication_date !== date && this.showMisses)
      console.log(`date ${file}: ${date} ≠ ${reading.publication_date}`);
  }

  toString(): string {
    const { dated, right, wrong, titled, titles } = this.#count;
    return `dates right ${share(right, dated)}, wrong ${share(wrong, dated)}; titles right ${share(titles, titled)}`;
  }
}
