import type { Passage, SourceReport } from '../contract/report.js';
import { sourceKey } from '../contract/url.js';
import type { SignedCapture } from '../custody/audit.js';
import type { AnswerRecord } from '../custody/bundle.js';
import { namesOf, SourceNames } from '../custody/source-names.js';
import { CapturePool, type Found } from './capture-pool.js';
import { append } from './multimap.js';

/** The best evidence first: what a trusted key signed, and last what a model wrote. */
const rankOf = ({ trusted, source_type }: SignedCapture) => (source_type === 'model-generated' ? 2 : Number(!trusted));

/** Returns a function that finds a quote among the captures of a source. */
function quoteFinder(captures: SignedCapture[]): (url: string, quote: string) => Found<SignedCapture> | undefined {
  const keys = new Map<string, string>();
  const keyOf = (url: string) => keys.get(url) ?? (keys.set(url, sourceKey(url)).get(url) as string);
  const groups = new Map<string, SignedCapture[]>();
  for (const capture of captures) {
    const urls = new Set(namesOf(capture).map(keyOf));
    for (const key of urls) append(groups, `${rankOf(capture)} ${key}`, capture);
  }
  const pools = new Map(Array.from(groups, ([name, group]) => [name, new CapturePool(group)]));
  return (url, quote) => {
    const within = (rank: number) => pools.get(`${rank} ${keyOf(url)}`)?.find(quote);
    return within(0) ?? within(1) ?? within(2);
  };
}

/** Returns a function that finds a quote in the source that a claim cites, by whatever name. */
export function citedQuoteFinder(captures: SignedCapture[], record: AnswerRecord) {
  const find = quoteFinder(captures);
  let names: SourceNames | undefined;
  let findOwn: typeof find | undefined;
  return (source: SourceReport, quote: string): Found<SignedCapture> | undefined => {
    const found = find(source.url, quote);
    if (found) return found;
    names ??= new SourceNames(record.captures, record.consulted);
    // That a name led to a text is only the last hop's word, which must not put another's capture under a new address.
    findOwn ??= quoteFinder(captures.filter(({ own }) => own));
    return names
      .readAs(source)
      .map((url) => findOwn?.(url, quote))
      .find(Boolean);
  };
}

/** A source's report with its offsets pointing into the bundle's capture, which may be a passage of the one consulted. */
export function relocated(source: SourceReport, { capture, match, start, end }: Found<SignedCapture>): SourceReport {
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
