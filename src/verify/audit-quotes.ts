import type { Region } from '../contract/capture.js';
import type { Passage, SourceReport } from '../contract/report.js';
import { sourceKey } from '../contract/url.js';
import type { SignedCapture } from '../custody/audit.js';
import { findQuote } from '../text/quote.js';
import { append } from './multimap.js';

/** No quote runs across this. */
const SEPARATOR = '\n\n\uffff\uffff\n\n';

export interface Found {
  capture: SignedCapture;
  match: 'exact' | 'normalized';
  start: number;
  end: number;
}

/** Several captures searched as one text, so that many quotes in many passages take linear time. */
class Pool {
  readonly text: string;
  readonly regions: Region[] = [];
  private readonly starts: number[] = [];

  constructor(private readonly captures: SignedCapture[]) {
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

  find(quote: string): Found | undefined {
    const found = findQuote(this, quote);
    if (!found) return undefined;
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if ((this.starts[middle] as number) <= found.start) low = middle;
      else high = middle - 1;
    }
    const [capture, shift] = [this.captures[low] as SignedCapture, this.starts[low] as number];
    const place = { capture, match: found.match, start: found.start - shift, end: found.end - shift };
    return place.end <= capture.text.length ? place : undefined;
  }
}

/** The best evidence first: what a trusted key signed, and last what a model wrote. */
const rankOf = ({ trusted, source_type }: SignedCapture) => (source_type === 'model-generated' ? 2 : Number(!trusted));

/** Returns a function that finds a quote among the captures of a source. */
export function quoteFinder(captures: SignedCapture[]): (url: string, quote: string) => Found | undefined {
  const keys = new Map<string, string>();
  const keyOf = (url: string) => keys.get(url) ?? (keys.set(url, sourceKey(url)).get(url) as string);
  const groups = new Map<string, SignedCapture[]>();
  for (const capture of captures) {
    const urls = new Set([capture.url, ...(capture.aliases ?? [])].map(keyOf));
    for (const key of urls) append(groups, `${rankOf(capture)} ${key}`, capture);
  }
  const pools = new Map(Array.from(groups, ([name, group]) => [name, new Pool(group)]));
  return (url, quote) => {
    const within = (rank: number) => pools.get(`${rank} ${keyOf(url)}`)?.find(quote);
    return within(0) ?? within(1) ?? within(2);
  };
}

/** A source's report with its offsets pointing into the bundle's capture, which may be a passage of the one consulted. */
export function relocated(source: SourceReport, { capture, match, start, end }: Found): SourceReport {
  const { text } = capture;
  const shift = start - (source.quote.start ?? 0);
  const moved = (passage: Passage): Passage[] => {
    const at = passage.start + shift;
    return at >= 0 && text.startsWith(passage.text, at)
      ? [{ ...passage, start: at, end: at + passage.text.length }]
      : [];
  };
  const kind = source.quote.match === 'located' ? 'located' : match;
  return {
    ...source,
    capture: capture.sha256,
    quote: { ...source.quote, match: kind, text: text.slice(start, end), start, end },
    ...(source.evidence && { evidence: source.evidence.flatMap(moved) }),
  };
}
