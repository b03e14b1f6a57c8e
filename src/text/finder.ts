/** The index holds the gram that starts at every `STRIDE`th position. */
const GRAM = 12;
const STRIDE = 4;
/** A shorter needle might cover no indexed gram. */
export const SHORTEST_INDEXED = GRAM + STRIDE - 1;
/** Building the index costs about as much as this many scans. */
const SCANS_BEFORE_INDEX = 64;
/** A shorter text is scanned faster than it is looked up. */
const SHORTEST_TEXT = 8192;

/** A larger table would not stay in the processor's cache while it is built. */
const MOST_BUCKET_BITS = 20;
/** So few candidates are checked faster than a rarer gram is found. */
const FEW = 12;

interface GramIndex {
  shift: number;
  /** The positions of bucket `b` are `positions[starts[b]]` up to `positions[starts[b + 1]]`, ascending. */
  starts: Int32Array;
  positions: Int32Array;
}

function bucketOf(text: string, at: number, shift: number): number {
  let hash = 0;
  for (let index = at; index < at + GRAM; index++) hash = Math.imul(hash + text.charCodeAt(index), 0x9e3779b1);
  return hash >>> shift;
}

function buildIndex(text: string): GramIndex {
  const count = Math.floor((text.length - GRAM) / STRIDE) + 1;
  const shift = Math.max(Math.clz32(count) + 1, 32 - MOST_BUCKET_BITS);
  const buckets = new Int32Array(count);
  const starts = new Int32Array(2 ** (32 - shift) + 1);
  for (let gram = 0; gram < count; gram++) {
    const bucket = bucketOf(text, gram * STRIDE, shift);
    buckets[gram] = bucket;
    (starts[bucket] as number)++;
  }
  for (let bucket = 1; bucket < starts.length; bucket++) (starts[bucket] as number) += starts[bucket - 1] as number;
  const positions = new Int32Array(count);
  for (let gram = count - 1; gram >= 0; gram--)
    positions[--(starts[buckets[gram] as number] as number)] = gram * STRIDE;
  return { shift, starts, positions };
}

/** Finds strings in one text. It scans at first and indexes once searched often, so many searches stay linear. */
export class Finder {
  private scans = 0;
  private index: GramIndex | undefined;

  constructor(readonly text: string) {}

  /** Every place where the needle stands, in order. */
  *find(needle: string): Generator<number> {
    const { text } = this;
    if (text.length >= SHORTEST_TEXT && ++this.scans > SCANS_BEFORE_INDEX) this.index ??= buildIndex(text);
    if (this.index && needle.length >= SHORTEST_INDEXED) return yield* this.lookUp(needle, this.index);
    for (let at = text.indexOf(needle); at >= 0 && needle !== ''; at = text.indexOf(needle, at + 1)) yield at;
  }

  private *lookUp(needle: string, { shift, starts, positions }: GramIndex): Generator<number> {
    // An occurrence lines up with the index in one of STRIDE ways. For each way, follow the needle's rarest gram.
    const cursors: { offset: number; next: number; end: number }[] = [];
    for (let phase = 0; phase < STRIDE; phase++) {
      const rarest = { offset: 0, next: 0, end: positions.length + 1 };
      for (let offset = phase; offset + GRAM <= needle.length && rarest.end - rarest.next > FEW; offset += STRIDE) {
        const bucket = bucketOf(needle, offset, shift);
        if ((starts[bucket + 1] as number) - (starts[bucket] as number) >= rarest.end - rarest.next) continue;
        rarest.offset = offset;
        rarest.next = starts[bucket] as number;
        rarest.end = starts[bucket + 1] as number;
      }
      cursors.push(rarest);
    }
    for (;;) {
      let earliest: (typeof cursors)[number] | undefined;
      let at = this.text.length;
      for (const cursor of cursors) {
        if (cursor.next === cursor.end || (positions[cursor.next] as number) - cursor.offset >= at) continue;
        earliest = cursor;
        at = (positions[cursor.next] as number) - cursor.offset;
      }
      if (!earliest) return;
      earliest.next++;
      if (at >= 0 && this.text.startsWith(needle, at)) yield at;
    }
  }
}
