import type { ClaimReport, Observation, SourceReport } from '../contract/report.js';
import { validateEnvelope } from '../contract/validate.js';
import type { AuditProblem, Signatures } from '../custody/audit.js';
import type { Bundle } from '../custody/bundle.js';
import { idOf } from '../custody/digest.js';
import type { ReceiptBody } from '../custody/receipt.js';
import { citedQuoteFinder, relocated } from './audit-quotes.js';
import { verdictsOf } from './hop-receipt.js';

type SignedVerdict = ReceiptBody['verdicts'][number];

/** One claim as the audit leaves it, with what lowers it though the bundle is intact. */
export interface AuditedClaim {
  entry: ClaimReport;
  doubts: Observation[];
}

export const isPassing = ({ verdict }: ClaimReport): boolean => verdict === 'verified' || verdict === 'quoted';

/** The words that a report says it found in a source. */
export const matchedQuote = ({ quote }: SourceReport): string | undefined =>
  ['exact', 'normalized', 'located'].includes(quote.match) ? (quote.cited ?? quote.text ?? '') : undefined;

const isSame = (a: SignedVerdict, b: SignedVerdict | undefined) =>
  a.claim === b?.claim &&
  a.envelope === b.envelope &&
  a.verdict === b.verdict &&
  a.score === b.score &&
  a.findings.join() === b.findings.join();

/** Compares a bundle's claims with its last receipt, and looks for the quotes again. */
export class ClaimAudit {
  readonly problems: AuditProblem[] = [];
  readonly envelopes = new Map<string, Record<string, unknown>>();
  /** By the index of a claim, when it was erased. */
  private readonly erased = new Map<number, string>();
  private readonly find: ReturnType<typeof citedQuoteFinder>;

  constructor(
    private readonly bundle: Bundle,
    private readonly signatures: Signatures,
  ) {
    this.find = citedQuoteFinder(signatures.captures, bundle);
    for (const envelope of bundle.envelopes) this.envelopes.set(idOf(envelope) ?? '', envelope);
    for (const { claims = [], signed_at } of signatures.tombstones)
      for (const at of claims) this.erased.set(at, signed_at);
  }

  run(): AuditedClaim[] {
    const { claims } = this.bundle.report;
    const signed = this.signatures.last?.body;
    if (!signed) return claims.map((entry) => ({ entry, doubts: [] }));
    const emitted = new Set(signed.emitted.map(({ envelope }) => envelope));
    const judged = new Set(signed.verdicts.map(({ envelope }) => envelope));
    if ([...this.envelopes.keys()].some((id) => !emitted.has(id)))
      this.problems.push({ code: 'envelope', message: 'The bundle holds an envelope that its last hop did not sign.' });
    if ([...emitted].some((id) => !judged.has(id)))
      this.problems.push({ code: 'verdict', message: 'The last hop signed an envelope and no verdict on it.' });

    const stated = verdictsOf(this.bundle.report);
    // A claim that was cut from the report comes back, as far as the receipt tells of it.
    return Array.from({ length: Math.max(claims.length, signed.verdicts.length) }, (_, at) => {
      const [entry, verdict, erasedAt] = [claims[at], signed.verdicts[at], this.erased.get(at)];
      const blank: ClaimReport = {
        claim: '',
        verdict: verdict?.verdict ?? 'unverified',
        flagged: false,
        support: null,
        sources: [],
        findings: [],
        ...(verdict?.envelope && { envelope: verdict.envelope }),
      };
      if (erasedAt && verdict) {
        const message = `The claim and its evidence were erased on ${erasedAt.slice(0, 10)}.`;
        const kept = { ...blank, findings: entry?.findings ?? [] };
        return { entry: kept, doubts: [{ code: 'source_unavailable', message }] };
      }
      if (!entry || !isSame(stated[at] as SignedVerdict, verdict))
        this.problems.push({
          code: 'verdict',
          claim: at,
          message: 'The claim or its verdict is not the one that was signed.',
        });
      else if (entry.envelope && emitted.has(entry.envelope) && !this.envelopes.has(entry.envelope))
        this.problems.push({ code: 'envelope', claim: at, message: "The claim's envelope is missing or was changed." });
      else return this.checkQuotes(entry, at);
      return { entry: entry ?? blank, doubts: [] };
    });
  }

  /** The receipt names the envelope, and not the report's account of its sources. So that must be the envelope's own. */
  private isAsEnveloped({ envelope: id, claim, sources }: ClaimReport): boolean {
    if (id === undefined) return true;
    const result = validateEnvelope(this.envelopes.get(id));
    if (!result.ok || result.envelope.claim !== claim || result.envelope.sources.length !== sources.length)
      return false;
    return result.envelope.sources.every((cited, at) => {
      const source = sources[at] as SourceReport;
      const quote = source.quote.match === 'located' ? undefined : matchedQuote(source);
      const fields = ['url', 'title', 'publisher', 'publication_date', 'retrieved_at', 'source_type'] as const;
      return (
        fields.every((field) => source[field] === cited[field]) &&
        (quote ?? cited.supporting_excerpt) === cited.supporting_excerpt
      );
    });
  }

  private checkQuotes(entry: ClaimReport, claim: number): AuditedClaim {
    const passing = isPassing(entry);
    const fail = (message: string, finding?: AuditProblem['finding']) =>
      passing && this.problems.push({ code: finding ? 'quote' : 'envelope', claim, message, finding });
    if (passing && !this.isAsEnveloped(entry)) fail("The report's sources are not those of the claim's envelope.");

    const doubts: Observation[] = [];
    let [carried, missing] = [false, false];
    const sources = entry.sources.map((source, at) => {
      const quote = matchedQuote(source);
      const found = quote === undefined ? undefined : this.find(source, quote);
      if (quote !== undefined && !found) {
        missing = true;
        fail(`No signed capture of ${source.url} holds the quote.`, 'quote_not_found');
      }
      if (!found) return source;
      const isEvidence = ![source.source_type, found.capture.source_type].includes('model-generated');
      carried ||= isEvidence;
      if (passing && isEvidence && !found.capture.trusted)
        doubts.push({
          code: 'capture_untrusted',
          source: at,
          message: 'No key that you trust vouches for the capture.',
        });
      return relocated(source, found);
    });
    if (!carried && !missing) fail('The claim passed with no quote from a source.', 'uncited');
    if (passing && !this.signatures.verdictsTrusted && doubts.length === 0)
      doubts.push({ code: 'capture_untrusted', message: 'The verdict is the word of a key that you do not trust.' });
    return { entry: { ...entry, sources }, doubts };
  }
}
