import type { Capture, Span } from '../contract/capture.js';
import type { Passage, QuoteReport, SourceReport } from '../contract/report.js';
import { regionsAt } from '../text/regions.js';
import type { Consulted } from './consult.js';

type Read = { capture: Capture; spans: Span[] };

const DESCRIPTION = ['title', 'publisher', 'publication_date', 'retrieved_at', 'source_type'] as const;

function passageOf(capture: Capture, { start, end }: Span): Passage {
  const passage: Passage = { text: capture.text.slice(start, end), start, end };
  const [page] = regionsAt(capture.regions, 'page', passage);
  if (page) passage.page = page.number;
  return passage;
}

function quoteOf({ citation, captures: [capture], location }: Consulted, read: Read | undefined): QuoteReport {
  const located = !location && read?.spans[0];
  if (located) return { match: 'located', ...passageOf(read.capture, located) };
  const quote: QuoteReport =
    capture && location?.start !== undefined
      ? { match: location.match, ...passageOf(capture, location as Span) }
      : { match: location?.match ?? 'unchecked' };
  if (citation.quote && citation.quote !== quote.text) quote.cited = citation.quote;
  if (location?.match === 'elided') quote.omitted = location.omitted;
  return quote;
}

/** What a report says of one source: the citation's own word on it, and else the capture's. */
export function sourceReportOf(source: Consulted, read: Read | undefined): SourceReport {
  const { citation } = source;
  const capture = read?.capture ?? source.captures[0];
  const report: SourceReport = { url: citation.url, quote: quoteOf(source, read) };
  const fields: Partial<Record<(typeof DESCRIPTION)[number], unknown>> = report;
  for (const field of DESCRIPTION) {
    const value = citation[field] === undefined ? (capture?.[field] ?? undefined) : citation[field];
    if (value !== undefined) fields[field] = value;
  }
  if (capture) report.capture = capture.sha256;
  if (read?.spans.length) report.evidence = read.spans.map((span) => passageOf(read.capture, span));
  return report;
}
