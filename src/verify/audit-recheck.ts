import type { Capture } from '../contract/capture.js';
import { isRecord } from '../contract/recognise.js';
import { sourceKey } from '../contract/url.js';
import type { AnswerRecord } from '../custody/bundle.js';
import { namesOf, SourceNames } from '../custody/source-names.js';
import { findQuote, locateQuote } from '../text/quote.js';
import { matchedQuote } from './audit-claims.js';
import { outsideMain } from './checks/provenance.js';
import { mapFairly } from './map-fairly.js';
import { append } from './multimap.js';
import type { SourceLookup, SourceResolver } from './source-resolver.js';

export interface QuoteRecheck {
  /** The index of its claim in the report. */
  claim: number;
  quote: string;
  /** Null if the source could not be read. */
  found: boolean | null;
  /** For a quote that is gone, the passage most like it. */
  nearest?: string;
}

export interface SourceRecheck {
  url: string;
  status: 'unchanged' | 'changed_quote_intact' | 'changed_quote_gone' | 'unavailable';
  /** For `unavailable`. */
  reason?: string;
  /** Only passages of it were recorded, so a change elsewhere cannot be seen. */
  passages_only?: true;
  /** The digest of its text now. */
  sha256?: string;
  quotes: QuoteRecheck[];
}

interface Recorded {
  sha256: string;
  complete: boolean;
  text?: string;
}

/** `wasAside` if the quote stood outside the main text from the start. */
type Cited = Pick<QuoteRecheck, 'claim' | 'quote'> & { url: string; wasAside: boolean };

const CONCURRENT_SOURCES = 16;

function compared(url: string, cited: Cited[], recorded: Recorded[], lookup: SourceLookup): SourceRecheck {
  const unavailable = (reason: string): SourceRecheck => {
    return {
      url,
      status: 'unavailable',
      reason,
      quotes: cited.map(({ claim, quote }) => ({ claim, quote, found: null })),
    };
  };
  const live =
    lookup.status === 'found' ? lookup.captures.filter(({ source_type }) => source_type !== 'model-generated') : [];
  const best = live.find(({ complete }) => complete) ?? (live[0] as Capture | undefined);
  if (!best) return unavailable(lookup.status === 'unavailable' ? lookup.reason : 'It is not among the sources given.');

  const stands = (text: string) => live.some((capture) => findQuote(capture, text));
  const quotes = cited.map(({ claim, quote, wasAside }): QuoteRecheck => {
    const each = { claim, quote };
    const places = live.flatMap((capture) => {
      const place = findQuote(capture, quote);
      return place ? { aside: outsideMain(capture, place) } : [];
    });
    // A publisher who strikes a sentence out, or hides it, has taken it back.
    if (places.length > 0) return { ...each, found: wasAside || places.some(({ aside }) => !aside) };
    const { start, end } = locateQuote(best, each.quote);
    return { ...each, found: false, ...(start !== undefined && { nearest: best.text.slice(start, end) }) };
  });
  const result = { url, sha256: best.sha256, quotes };
  const isSame = recorded.some(({ sha256 }) => sha256 === best.sha256);
  if (quotes.some(({ found }) => !found)) {
    return best.complete
      ? { ...result, status: 'changed_quote_gone' }
      : unavailable('Only part of it can be read now.');
  }
  if (isSame) return { ...result, status: 'unchanged' };
  if (recorded.some(({ complete }) => complete)) return { ...result, status: 'changed_quote_intact' };
  const blocks = recorded
    .flatMap(({ text = '' }) => text.split(/\n\s*\n/))
    .filter((block) => /[\p{L}\p{N}]/u.test(block));
  const status = blocks.length > 0 && blocks.every(stands) ? 'unchanged' : 'changed_quote_intact';
  return { ...result, status, passages_only: true };
}

/** Compares the sources that an answer quotes with what the resolver finds now. */
export function recheckSources(
  record: AnswerRecord,
  resolver: SourceResolver,
  signal?: AbortSignal,
): Promise<SourceRecheck[]> {
  const recorded = new Map<string, Recorded[]>();
  for (const { capture, text } of record.captures) {
    for (const url of namesOf(capture)) append(recorded, sourceKey(url), { ...capture, text });
  }
  const consulted = new Map(record.consulted.map((capture) => [capture.sha256, capture]));
  const names = new SourceNames(record.captures, record.consulted);
  // Under such a policy the report does not tell where a quote stood.
  const isAsideUnsaid = isRecord(record.policy.effects) && record.policy.effects.outside_main_text === 'ignored';
  const cited = new Map<string, Cited[]>();
  for (const [claim, { sources, findings }] of record.report.claims.entries()) {
    for (const [at, source] of sources.entries()) {
      // A path or a title means nothing away from the folder or list that it was looked up in.
      const url = URL.canParse(source.url) ? source.url : (names.readAs(source)[0] ?? source.url);
      const [quote, key, read] = [matchedQuote(source), sourceKey(url), consulted.get(source.capture ?? '')];
      // What another agent said is no source that could change.
      if (quote === undefined || key.startsWith('a2a:')) continue;
      const wasAside =
        isAsideUnsaid || findings.some(({ code, source = at }) => code === 'outside_main_text' && source === at);
      append(cited, key, { claim, quote, url, wasAside });
      if (read) append(recorded, key, read);
    }
  }
  const recheck = async ([key, quotes]: [string, Cited[]]) => {
    const url = quotes[0]?.url as string;
    return compared(url, quotes, recorded.get(key) ?? [], await resolver.resolve({ url }, { signal }));
  };
  return mapFairly([...cited], recheck, { signal, concurrency: CONCURRENT_SOURCES });
}
