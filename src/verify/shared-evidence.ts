import type { Capture, CaptureInit, Span } from '../contract/capture.js';
import type { SourceReport } from '../contract/report.js';
import { sourceKey } from '../contract/url.js';
import { type CapturePart, capturePartOf } from '../custody/capture-part.js';
import { sha256 } from '../custody/digest.js';
import type { Ledger } from '../custody/ledger.js';
import { answerTest } from '../custody/receipt.js';
import { excerptCaptures } from './excerpt-capture.js';
import type { Checked } from './verifier.js';

/** A whole capture up to this many characters travels inside the message. */
export const INLINE_LIMIT = 32_768;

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

function spansOf({ quote, evidence = [] }: SourceReport): Span[] {
  return ['exact', 'normalized', 'located'].includes(quote.match) ? [quote as Span, ...evidence] : [];
}

/** Capture parts for what a hop read itself and its claims rest on. `foreign` captures are for others to vouch for. */
export async function ownEvidence(
  { report, captures }: Checked,
  foreign: ReadonlySet<Capture>,
  { share = 'public', publish }: EvidenceOptions,
): Promise<CapturePart[]> {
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
    const whole = share === 'all' || (share === 'public' && capture.public);
    const inline = whole && capture.text.length <= INLINE_LIMIT;
    // The passages go beside a reference too, for a receiver that cannot reach it, or reads the parcel after it expired.
    parts.push((inline ? [capture] : excerptCaptures(capture, spans)).map(capturePartOf));
    if (inline || !whole || !publish) continue;
    const { text: _, ...part } = capturePartOf(capture);
    parts.push([{ ...part, reference: await publish(capture) }]);
  }
  return parts.flat();
}
