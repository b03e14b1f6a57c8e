import type { Capture, Span } from '../../contract/capture.js';
import type { Observation } from '../../contract/report.js';
import { outranks } from '../../contract/source-type.js';
import { findQuote } from '../../text/quote.js';
import { regionsAt } from '../../text/regions.js';
import { isUnder, knownSourceType } from '../sites.js';
import type { SourceCheck } from './check.js';

export const honestType: SourceCheck = (
  { citation: { source_type: cited }, captures: [capture], failure },
  { policy },
) => {
  const known = cited && capture && !failure && knownSourceType(capture, policy);
  if (!known || !outranks(cited, known)) return;
  if (known === 'model-generated') {
    return { code: 'source_promoted', message: `The source is model-generated, but is cited as ${cited}.` };
  }
  return { code: 'metadata_mismatch', message: `The source is cited as ${cited}, but is known here as ${known}.` };
};

const PLACES = { hidden: 'hidden text', navigation: 'a menu, footer or side bar', comment: "a reader's comment" };

export function outsideMain(capture: Capture, span: Span, quote?: string): Observation | undefined {
  // Hidden text in the middle of a passage was skipped, unless the quote is there with nothing skipped.
  const holdsAll = () => quote !== undefined && findQuote({ text: capture.text.slice(span.start, span.end) }, quote);
  const region = regionsAt(capture.regions, 'outside_main', span).find(
    ({ start, end, reason }) =>
      reason !== 'hidden' || start <= span.start || end >= span.end || end - start > 80 || holdsAll(),
  );
  if (!region) return;
  return { code: 'outside_main_text', message: `The passage is in ${PLACES[region.reason]}, not the main text.` };
}

export const inMainText: SourceCheck = ({ citation, captures: [capture], location }) => {
  if (!capture || (location?.match !== 'exact' && location?.match !== 'normalized')) return;
  return outsideMain(capture, location, citation.quote);
};

export const unlistedPublisher: SourceCheck = ({ citation, captures: [capture] }, { policy }) => {
  for (const kind of ['distrusted', 'interested'] as const) {
    const listed = (kind === 'distrusted' ? policy.distrusted_publishers : policy.interested_publishers).find(
      (entry) =>
        [citation.url, ...(capture?.aliases ?? [])].some((url) => isUnder(url, entry)) ||
        [citation.publisher, capture?.publisher].some((name) => name?.toLowerCase() === entry.toLowerCase()),
    );
    if (listed) return { code: 'publisher_listed', message: `The policy lists ${listed} as ${kind}.` };
  }
  return undefined;
};
