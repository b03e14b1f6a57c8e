import type { Citation } from '../../contract/claim.js';
import { sourceKey } from '../../contract/url.js';
import { firstIndex } from '../../text/first-index.js';
import { checkLimit } from '../limits.js';
import type { Statement } from './statements.js';

/** Merges citations of the same words of one source. One with a quote makes one without it needless. */
function distinct(citations: Citation[]): Citation[] {
  if (citations.length < 2) return citations;
  const sources = new Map<string, Map<string | undefined, Citation>>();
  for (const citation of citations) {
    const key = sourceKey(citation.url);
    const quotes = sources.get(key) ?? new Map<string | undefined, Citation>();
    sources.set(key, quotes.set(citation.quote, { ...citation, ...quotes.get(citation.quote) }));
  }
  return Array.from(sources.values()).flatMap((quotes) => {
    if (quotes.size > 1) quotes.delete(undefined);
    return Array.from(quotes.values());
  });
}

/** A statement's citations. Each quotation goes to the citations that follow it, or failing that to the last before. */
export function citationsOf({ cited, quotations }: Statement): Citation[] {
  const places = cited.filter(({ citations }) => citations.length > 0);
  const citations = places.flatMap((place) => place.citations.map((citation) => ({ ...citation })));
  for (const { at, words } of quotations) {
    const nearest = places[firstIndex(places, (place) => place.at > at)] ?? places.at(-1);
    // A provider's annotations have no place in the sentence, so any of them may be the one quoted.
    const holders = nearest?.at === Infinity ? places.filter((place) => place.at === Infinity) : [nearest];
    const sources = distinct(
      holders.flatMap((place) => place?.citations ?? []).map(({ quote: _, ...source }) => source),
    );
    for (const source of sources)
      citations.push({ ...source, quote: words, ...(sources.length > 1 && { shared: true }) });
    checkLimit('citations', citations.length);
  }
  return distinct(citations);
}
