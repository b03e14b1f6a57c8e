import type { Verifier } from '../../api/verifier.js';
import type { Capture, Span } from '../../contract/capture.js';
import type { Envelope } from '../../contract/envelope.js';
import type { ClaimReport, SourceReport } from '../../contract/report.js';
import { isAt } from '../../contract/url.js';
import { importMarkdown } from '../../formats/markdown/index.js';
import { wordsKey } from '../../text/same-words.js';
import { cite } from '../../verify/cite.js';
import { append } from '../../verify/multimap.js';
import type { CheckOptions } from '../../verify/verifier.js';

/** With no judge, nothing is known of support. The default policy flags this confidence. */
const UNJUDGED_CONFIDENCE = 0.5;

/** A citation in text has an address, a link or a marker. */
const MAY_CITE = /:\/\/|[[<【]|www\.|doi/i;

const passes = ({ verdict }: ClaimReport) => verdict === 'verified' || verdict === 'quoted';

/** The passage that was found or, if `widely`, all that the judge read. */
function spansOf({ quote, evidence }: SourceReport, widely: boolean): Span[] {
  if (!['exact', 'normalized', 'located'].includes(quote.match)) return [];
  return widely && quote.match === 'located' && evidence ? evidence : [quote as Span];
}

/**
 * Envelopes for the linked sentences of a Markdown answer, cut from the sources themselves. A sentence that does not
 * pass gets none, and so stays in the answer's report as the failed claim that it is.
 */
export async function envelopesFromText(
  text: string,
  held: Envelope[],
  verifier: Verifier,
  call: Pick<CheckOptions, 'signal' | 'caller'>,
): Promise<{ envelope: Envelope; captures: Capture[] }[]> {
  if (!MAY_CITE.test(text)) return [];
  const made = new Set(held.map(({ claim }) => wordsKey(claim)));
  const claims = importMarkdown(text).claims.filter(
    (each) => 'citations' in each && each.citations.length > 0 && !made.has(wordsKey(each.claim)),
  );
  if (claims.length === 0) return [];

  const { report, captures } = await verifier.check({ claims }, call);
  const byDigest = new Map<string | undefined, Capture[]>();
  for (const capture of captures) append(byDigest, capture.sha256, capture);
  const captureOf = ({ capture, url }: SourceReport) => {
    const alike = byDigest.get(capture) ?? [];
    return alike.find((each) => isAt(each, url)) ?? (alike.length === 1 ? alike[0] : undefined);
  };
  const draft = ({ claim, support, sources }: ClaimReport, widely: boolean) => {
    const passages = sources.flatMap((source) => {
      const capture = captureOf(source);
      if (!capture || !URL.canParse(capture.url)) return [];
      // The URL stays as cited, unless it is a relative link, which an envelope cannot hold.
      const url = isAt(capture, source.url) ? source.url : capture.url;
      return spansOf(source, widely).map((span) => ({ ...span, capture: { ...capture, url } }));
    });
    const confidence = support ? Math.floor(support.score * 100) / 100 : UNJUDGED_CONFIDENCE;
    const envelope = cite({ claim, passages, confidence, policy: verifier.policy });
    return { envelope, captures: sources.flatMap((source) => captureOf(source) ?? []) };
  };

  // The best passage makes the clearest citation, but a claim may rest on several. One that neither form carries
  // stays a sentence with a link, so that making an envelope never costs a claim its verdict.
  const envelopes = new Map<ClaimReport, ReturnType<typeof draft>>();
  const citable = report.claims.filter(
    (entry) =>
      passes(entry) &&
      entry.sources.some((source) => URL.canParse(captureOf(source)?.url ?? '') && spansOf(source, false).length > 0),
  );
  for (const widely of [false, true]) {
    const drafts = citable
      .filter((entry) => !envelopes.has(entry))
      .map((entry) => ({ entry, ...draft(entry, widely) }));
    const offered = { claims: drafts.map(({ envelope }) => ({ envelope })) };
    const tried = await verifier.check(offered, { ...call, vouched: captures });
    for (const [at, { entry, ...rest }] of drafts.entries()) {
      if (passes(tried.report.claims[at] as ClaimReport)) envelopes.set(entry, rest);
    }
  }
  return citable.flatMap((entry) => envelopes.get(entry) ?? []);
}
