import type { Capture, CaptureInit } from '../contract/capture.js';
import type { Citation } from '../contract/claim.js';
import { sourceKey } from '../contract/url.js';
import { createCapture } from '../custody/digest.js';
import { CapturePool } from './capture-pool.js';
import { addressOf, type Lookup } from './consult.js';
import { mapFairly } from './map-fairly.js';
import { append } from './multimap.js';
import type { SourceResolver } from './source-resolver.js';
import { isConfirmed, setApart } from './unconfirmed.js';

/** Sources that are read at once. A resolver has its own, lower limit for each host. */
const CONCURRENT_SOURCES = 32;

export interface LookupOptions {
  resolver: SourceResolver;
  /** Captures that count without the resolver: a hop's own, and those that a trusted key signed. */
  vouched?: Capture[];
  /** Source text that came inside the input. */
  carried?: CaptureInit[];
  /** The operator vouches for the carried text. */
  trustCarried?: boolean;
  signal?: AbortSignal;
}

function groupBySource(captures: Capture[]): Map<string, Capture[]> {
  const groups = new Map<string, Capture[]>();
  for (const capture of captures) {
    for (const key of new Set([capture.url, ...(capture.aliases ?? [])].map(sourceKey))) append(groups, key, capture);
  }
  return groups;
}

/** Whether captures can answer for these citations, so that the source need not be fetched. */
function suffice(captures: Capture[], citations: Citation[]): boolean {
  if (captures.some(({ complete }) => complete)) return true;
  const pool = new CapturePool(captures);
  return citations.every(({ quote }) => quote && pool.find(quote));
}

/** Looks up each cited source once. The result is keyed by `addressOf`. */
export async function lookUpAll(citations: Iterable<Citation>, options: LookupOptions): Promise<Map<string, Lookup>> {
  const { resolver, signal, trustCarried, vouched = [] } = options;
  const carried = (options.carried ?? []).map(createCapture);
  const trusted = groupBySource(trustCarried ? [...vouched, ...carried] : vouched);
  const untrusted = groupBySource(trustCarried ? [] : carried);

  const keys = new Map<string, string>();
  const bySource = new Map<string, Citation[]>();
  for (const citation of citations) {
    const address = addressOf(citation);
    const key = keys.get(address) ?? sourceKey(address);
    keys.set(address, key);
    append(bySource, key, citation);
  }

  const lookUp = async (key: string, citing: Citation[]): Promise<Lookup> => {
    signal?.throwIfAborted();
    const captures = trusted.get(key);
    const lookup = await resolver.resolve(
      { url: addressOf(citing[0] as Citation), opaque: citing.some(({ opaque }) => opaque) },
      {
        signal,
        noFetch: captures && suffice(captures.filter(isConfirmed), citing),
      },
    );
    if (!captures) {
      return lookup.status === 'unavailable' && untrusted.has(key)
        ? { status: 'untrusted', reason: lookup.reason }
        : setApart(lookup);
    }
    if (lookup.status !== 'found') return setApart({ status: 'found', captures, live: false });
    return setApart({ ...lookup, captures: [...new Set([...lookup.captures, ...captures])] });
  };

  const found = new Map(
    await mapFairly([...bySource], async ([key, citing]) => [key, await lookUp(key, citing)] as const, {
      concurrency: Math.min(CONCURRENT_SOURCES, bySource.size),
    }),
  );
  return new Map(Array.from(keys, ([url, key]) => [url, found.get(key) as Lookup]));
}
