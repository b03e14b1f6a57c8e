import type { Capture, Region } from '../contract/capture.js';
import { firstIndex } from '../text/first-index.js';
import { findQuote } from '../text/quote.js';

/** No quote runs across this. */
const SEPARATOR = '\n\n\uffff\uffff\n\n';

export interface Found<C> {
  capture: C;
  match: 'exact' | 'normalized';
  start: number;
  end: number;
}

/** Several captures searched as one text, so that many quotes in many passages take linear time. */
export class CapturePool<C extends Pick<Capture, 'text' | 'regions'>> {
  readonly text: string;
  readonly regions: Region[] = [];
  private readonly starts: number[] = [];

  constructor(private readonly captures: C[]) {
    let at = 0;
    for (const { text, regions = [] } of captures) {
      this.starts.push(at);
      for (const region of regions) {
        const end = Math.min(region.end, text.length);
        if (region.start < end) this.regions.push({ ...region, start: region.start + at, end: end + at });
      }
      at += text.length + SEPARATOR.length;
    }
    this.text = captures.map(({ text }) => text).join(SEPARATOR);
  }

  find(quote: string): Found<C> | undefined {
    const found = findQuote(this, quote);
    if (!found) return undefined;
    const index = firstIndex(this.starts, (start) => start > found.start) - 1;
    const [capture, shift] = [this.captures[index] as C, this.starts[index] as number];
    const place = { capture, match: found.match, start: found.start - shift, end: found.end - shift };
    return place.end <= capture.text.length ? place : undefined;
  }
}
