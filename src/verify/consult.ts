import type { Capture, Span } from '../contract/capture.js';
import type { Citation } from '../contract/claim.js';
import type { FindingCode } from '../contract/codes.js';
import type { Observation } from '../contract/report.js';
import { findQuote, locateQuote, type QuoteLocation } from '../text/quote.js';
import { sentencesAround } from '../text/sentences.js';
import { CapturePool } from './capture-pool.js';
import { DAY, instantOf } from './dates.js';
import type { SourceLookup } from './source-resolver.js';

/** A lookup, or word that the only text at hand came unsigned with the claim. */
export type Lookup = SourceLookup | { status: 'untrusted'; reason: string };

/** What came of looking for one citation in its source. */
export interface Consulted {
  citation: Citation;
  /** The capture that holds the quote or its nearest passage. For a citation with no quote, all that there are. */
  captures: Capture[];
  location?: QuoteLocation;
  /** Why the citation is no evidence. Absent if the judge may read it. */
  failure?: Observation;
}

export const addressOf = ({ address, url }: Citation): string => address ?? url;

const CLOSENESS = ['exact', 'normalized', 'elided', 'altered', 'not_found'];

const isGenerated = (capture: Capture) => Number(capture.source_type === 'model-generated');

/** A source's own text before a summary of it, and a whole text before a part. */
const byWorth = (a: Capture, b: Capture) => isGenerated(a) - isGenerated(b) || Number(b.complete) - Number(a.complete);

/** A source's captures, the best first. Its passages are also pooled, since a private source travels as many of them. */
interface Ranked {
  captures: Capture[];
  whole: Capture[];
  passages: CapturePool<Capture>;
  generated: Capture[];
}

const rankings = new WeakMap<Capture[], Ranked>();

function ranked(given: Capture[]): Ranked {
  let ranking = rankings.get(given);
  if (!ranking) {
    const captures = given.toSorted(byWorth);
    const own = captures.filter((capture) => !isGenerated(capture));
    const passages = new CapturePool(own.filter(({ complete }) => !complete));
    ranking = {
      captures,
      whole: own.filter(({ complete }) => complete),
      passages,
      generated: captures.filter(isGenerated),
    };
    rankings.set(given, ranking);
  }
  return ranking;
}

function bestPlace(
  { captures, whole, passages, generated }: Ranked,
  quote: string,
): { capture: Capture; location: QuoteLocation } {
  const holds = (capture: Capture) => findQuote(capture, quote);
  const holder = captures.length > 1 && (whole.find(holds) ?? passages.find(quote)?.capture ?? generated.find(holds));
  const places = (holder ? [holder] : captures).map((capture) => ({ capture, location: locateQuote(capture, quote) }));
  return places.reduce((a, b) => (CLOSENESS.indexOf(b.location.match) < CLOSENESS.indexOf(a.location.match) ? b : a));
}

/** Whether a partial capture starts or ends inside the sentence of the match, where a "not" could have stood. */
function cutsSentence({ text, complete }: Capture, span: Span): boolean {
  if (complete) return false;
  const { before, within, after } = sentencesAround(text, span);
  const sentences = text.slice(within[0]?.start, within.at(-1)?.end);
  if (before.length === 0 && /^(?:\p{Ll}(?!\p{Lu})|…|\.\.\.)/u.test(text)) return true;
  const closed = /(?<!\.\.)[.!?。！？؟।|]["'”’»)*_」]*(?:\[\^?\w+\])*$/.test(sentences.slice(-60));
  return after.length === 0 && !closed && !text.includes('\n', within.at(-1)?.end);
}

function whyMissing(citation: Citation, found: SourceLookup & { status: 'found' }, altered: boolean, now: number) {
  // The agent quoted what it was given. An imitation, an old index and a page that needs scripts all look like this.
  if (found.unconfirmed?.some((capture) => findQuote(capture, citation.quote ?? ''))) {
    return [
      'capture_untrusted',
      "The quote is in a tool's listing, where another page could have put it, but not in what was read of the source.",
    ] as const;
  }
  if (!found.captures.some((capture) => capture.complete && !isGenerated(capture))) {
    if (found.captures.some((capture) => !capture.complete) || citation.source_type !== 'model-generated') {
      return [
        'capture_incomplete',
        'Only part of the source was captured, and the quote is not in that part.',
      ] as const;
    }
  }
  if (found.live && citation.retrieved_at && now - instantOf(citation.retrieved_at) > DAY) {
    const day = citation.retrieved_at.slice(0, 10);
    return [
      'source_may_have_changed',
      `The quote is not in the source now. It may have changed since ${day}.`,
    ] as const;
  }
  return altered
    ? (['quote_altered', "The quote differs from the source's words."] as const)
    : (['quote_not_found', 'The quote is not in the source.'] as const);
}

/** Looks for a citation's quote in its source. */
function consult(citation: Citation, lookup: Lookup, now: number): Consulted {
  const failed = (code: FindingCode, message: string, rest?: Partial<Consulted>): Consulted => ({
    citation,
    captures: [],
    ...rest,
    failure: { code, message },
  });
  if (lookup.status === 'never_retrieved') return failed('never_retrieved', 'The agent never retrieved this source.');
  if (lookup.status === 'unavailable') return failed('source_unavailable', lookup.reason);
  if (lookup.status === 'untrusted') {
    return failed(
      'capture_untrusted',
      `The source's text came with the claim, and nobody trusted vouches for it. ${lookup.reason}`,
    );
  }
  if (lookup.captures.length === 0) return failed('source_unavailable', 'The source has no text.');

  const ranking = ranked(lookup.captures);
  const { captures } = ranking;
  if (citation.quote === undefined || citation.quote.trim() === '') {
    const [best] = captures as [Capture];
    return {
      citation,
      captures: best.complete ? [best] : captures.filter((c) => isGenerated(c) === isGenerated(best)),
    };
  }

  const { capture, location } = bestPlace(ranking, citation.quote);
  const place = { captures: [capture], location };
  switch (location.match) {
    case 'exact':
    case 'normalized':
      if (!cutsSentence(capture, location)) return { citation, ...place };
      return failed('capture_incomplete', "The capture is cut off inside the quote's sentence.", place);
    case 'elided': {
      const omitted = location.omitted.map((words) => `"${words.length > 200 ? `${words.slice(0, 200)}…` : words}"`);
      return failed('quote_elided', `The quote leaves out ${omitted.join(' and ')}.`, place);
    }
    default: {
      const [code, message] = whyMissing(citation, lookup, location.match === 'altered', now);
      return failed(code, message, place);
    }
  }
}

/** Consults each of a claim's sources. A quotation followed by several markers need stand in only one of them. */
export function consultAll(citations: Citation[], lookups: Map<string, Lookup>, now: number): Consulted[] {
  const look = (citation: Citation) => consult(citation, lookups.get(addressOf(citation)) as Lookup, now);
  const all = citations.map(look);
  const isMissing = ({ failure }: Consulted) =>
    failure?.code === 'quote_not_found' || failure?.code === 'quote_altered';
  return all.map((source) => {
    if (!source.citation.shared || !source.failure) return source;
    const { shared: _, quote, ...unquoted } = source.citation;
    const others = all.filter((other) => other !== source && other.citation.shared && other.citation.quote === quote);
    // Found in another source, or perhaps in one that could not be consulted: this one is not at fault.
    if (others.some(({ failure }) => !failure)) return look(unquoted);
    if (!isMissing(source) || others.every(isMissing)) return source;
    const message = 'The quote is not in this source, and another that may hold it could not be read whole.';
    return { ...source, failure: { code: 'quote_unconfirmed', message } };
  });
}
