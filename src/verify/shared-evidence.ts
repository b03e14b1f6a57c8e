import type { Capture, CaptureInit, Span } from '../contract/capture.js';
import type { Report, SourceReport } from '../contract/report.js';
import { sourceKey } from '../contract/url.js';
import { type CapturePart, capturePartOf } from '../custody/capture-part.js';
import { sha256 } from '../custody/digest.js';
import type { Ledger } from '../custody/ledger.js';
import { answerTest, type Receipt } from '../custody/receipt.js';
import { namesOf } from '../custody/source-names.js';
import { CapturePool } from './capture-pool.js';
import { excerptCaptures } from './excerpt-capture.js';
import { append } from './multimap.js';
import type { Checked } from './verifier.js';

/** A whole capture up to this many characters travels inside the message. */
export const INLINE_LIMIT = 32_768;

/** As much of what an ellipsis leaves out as its finding quotes. */
const OMISSION_LIMIT = 200;

export interface EvidenceOptions {
  /**
   * Which captures travel whole: by default only those of public pages. Of any other, only the cited passages and
   * their surroundings do.
   */
  share?: 'public' | 'all' | 'passages';
  /** Makes a large capture's text available for a time. Without it, only its cited passages travel. */
  publish?: (capture: Capture) => Promise<NonNullable<CapturePart['reference']>>;
  /** Reads the text behind another hop's reference. */
  fetchReference?: (url: string, signal?: AbortSignal) => Promise<string>;
}

/** The captures that came with the parcels, apart by whether a trusted key vouches for them. */
export async function carriedEvidence(
  ledger: Ledger,
  cited: ReadonlySet<string>,
  { fetchReference }: EvidenceOptions,
  signal?: AbortSignal,
): Promise<{ vouched: Capture[]; carried: CaptureInit[] }> {
  const isAnswer = answerTest(ledger.ancestry());
  const evidence = { vouched: [] as Capture[], carried: [] as CaptureInit[] };
  for (const [digest, { capture, reference, text: inline }] of ledger.captures) {
    const vouched = ledger.isVouched(digest);
    const wanted = inline === undefined && vouched && reference && cited.has(sourceKey(capture.url));
    // A reference that has expired is no fault: the source itself is consulted instead.
    const fetched = wanted ? await fetchReference?.(reference.url, signal).catch(() => undefined) : undefined;
    const text = inline ?? (fetched !== undefined && sha256(fetched) === capture.sha256 ? fetched : undefined);
    if (text === undefined) continue;
    const generated = isAnswer(digest, capture.sha256) && { source_type: 'model-generated' as const };
    evidence[vouched ? 'vouched' : 'carried'].push({ ...capture, text, ...generated });
  }
  return evidence;
}

const travelsWhole = (capture: Capture, { share = 'public' }: EvidenceOptions) =>
  share === 'all' || (share === 'public' && capture.public);

/** The report as it may travel. An ellipsis between a private source's first and last words must not fetch the rest. */
export function withoutLongOmissions({ report, captures }: Checked, options: EvidenceOptions): Report {
  const open = new Set<unknown>(captures.map((capture) => travelsWhole(capture, options) && capture.sha256));
  const tells = ({ quote, capture }: SourceReport) =>
    quote.omitted?.some(({ length }) => length > OMISSION_LIMIT) && !open.has(capture);
  const cut = (source: SourceReport): SourceReport =>
    tells(source) ? { ...source, quote: { match: 'elided', cited: source.quote.cited } } : source;
  const claims = report.claims.map((claim) =>
    claim.sources.some(tells) ? { ...claim, sources: claim.sources.map(cut) } : claim,
  );
  return { ...report, claims };
}

function spansOf({ quote, evidence = [] }: SourceReport): Span[] {
  return ['exact', 'normalized', 'located'].includes(quote.match) ? [quote as Span, ...evidence] : [];
}

/** Capture parts for what a hop read itself and its claims rest on. `foreign` captures are for others to vouch for. */
export async function ownEvidence(
  { report, captures }: Checked,
  foreign: ReadonlySet<Capture>,
  options: EvidenceOptions,
): Promise<CapturePart[]> {
  const { publish } = options;
  const cited = new Map<string | undefined, Span[]>();
  for (const source of report.claims.flatMap(({ sources }) => sources)) {
    const spans = cited.get(source.capture) ?? [];
    spans.push(...spansOf(source));
    cited.set(source.capture, spans);
  }
  const parts: CapturePart[][] = [];
  for (const capture of captures) {
    const spans = cited.get(capture.sha256);
    if (!spans?.length || foreign.has(capture)) continue;
    const whole = travelsWhole(capture, options);
    const inline = whole && capture.text.length <= INLINE_LIMIT;
    // The passages go beside a reference too, for a receiver that cannot reach it, or reads the parcel after it expired.
    parts.push((inline ? [capture] : excerptCaptures(capture, spans)).map(capturePartOf));
    if (inline || !whole || !publish) continue;
    const { text: _, ...part } = capturePartOf(capture);
    parts.push([{ ...part, reference: await publish(capture) }]);
  }
  return parts.flat();
}

type Forwarded = [digest: string, part: CapturePart][];

/** The captures of the cited sources that came with the parcels, and that a voucher or one of the receipts signs. */
export function citedEvidence(ledger: Ledger, receipts: Receipt[], cited: ReadonlySet<string>): Forwarded {
  const signed = new Set(receipts.flatMap(({ body }) => body.captures));
  return [...ledger.captures].filter(
    ([digest, { capture, voucher }]) =>
      (voucher || signed.has(digest)) && namesOf(capture).some((url) => cited.has(sourceKey(url))),
  );
}

/** Leaves out the passages that hold none of a report's quotes. */
export function withoutOtherPassages(parts: Forwarded, ledger: Ledger, { claims }: Report): Forwarded {
  const quotes = new Map<string, string[]>();
  for (const { url, quote } of claims.flatMap(({ sources }) => sources))
    append(quotes, sourceKey(url), quote.cited ?? quote.text ?? '');
  // Each signer's passages are searched apart, since the next hop may trust only one of them.
  const groups = new Map<string, (CapturePart['capture'] & { text: string; digest: string })[]>();
  const unneeded = new Set<string>();
  for (const [digest, { capture, text }] of parts) {
    if (capture.complete || text === undefined) continue;
    unneeded.add(digest);
    append(groups, `${ledger.vouchers.get(digest)?.[0]?.key} ${namesOf(capture)}`, { ...capture, text, digest });
  }
  for (const passages of groups.values()) {
    const pool = new CapturePool(passages);
    const wanted = namesOf(passages[0] as CapturePart['capture']).flatMap((url) => quotes.get(sourceKey(url)) ?? []);
    for (const quote of wanted) unneeded.delete(pool.find(quote)?.capture.digest ?? '');
  }
  const read = new Set(claims.flatMap(({ sources }) => sources.map((each) => spansOf(each).length && each.capture)));
  return parts.filter(([digest, { capture }]) => !unneeded.has(digest) || read.has(capture.sha256));
}
