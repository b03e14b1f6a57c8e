import type { Verifier } from '../../api/verifier.js';
import type { Capture } from '../../contract/capture.js';
import type { Claim, Delivery } from '../../contract/claim.js';
import type { Envelope } from '../../contract/envelope.js';
import { CitewireError } from '../../contract/errors.js';
import type { Report } from '../../contract/report.js';
import { sourceKey } from '../../contract/url.js';
import { importValue } from '../../formats/import.js';
import type { CaptureLog, Passage } from '../../mcp/index.js';
import { findQuote } from '../../text/quote.js';
import { type CitedPassage, cite } from '../../verify/cite.js';
import { linkPassages, passageIdOf } from './markers.js';

export interface CiteRequest {
  claim: string;
  confidence: number;
  passages?: string[];
  quotes?: { url: string; quote: string }[];
}

/** One client's sources: what it has read, by passage id, and the verifier that checks its claims against them. */
export class Desk {
  private readonly read = new Map<string, Capture[]>();

  /** @param log What a wrapped server retrieved. It should be among the verifier's sources. */
  constructor(
    private readonly verifier: Verifier,
    readonly log: CaptureLog,
  ) {}

  async passagesOf(url: string, signal?: AbortSignal): Promise<Passage[]> {
    return this.log.passages(await this.capturesOf(url, signal));
  }

  async cite(request: CiteRequest, signal?: AbortSignal): Promise<{ envelope: Envelope; report: Report }> {
    const { claim, confidence, passages: ids = [], quotes = [] } = request;
    const passages: CitedPassage[] = ids.map((id) => this.log.passage(id) ?? refuse(`No passage has the id ${id}.`));
    for (const { url, quote } of quotes) {
      const capture = (await this.capturesOf(url, signal)).find((each) => findQuote(each, quote));
      passages.push({ capture: capture ?? refuse(`The quote is not in ${url}.`), quote });
    }
    if (passages.length === 0) refuse('Give at least one passage id or quote.');
    const envelope = cite({ claim, confidence, passages, policy: this.verifier.policy });
    return { envelope, report: await this.check({ claims: [{ envelope }] }, signal) };
  }

  async verify(answer: string, envelopes: unknown[], signal?: AbortSignal): Promise<Report> {
    const text = linkPassages(answer);
    const parts = [{ text }, ...envelopes.map((data) => ({ data }))];
    const delivery = await importValue(
      envelopes.length > 0 ? { messageId: 'answer', role: 'ROLE_AGENT', parts } : text,
    );
    for (const claim of [...delivery.claims, ...(delivery.answerClaims ?? [])]) {
      if ('citations' in claim) this.resolvePassages(claim);
      // Offsets would point into a text that the caller never saw.
      if (text !== answer) claim.location = undefined;
    }
    return this.check(delivery, signal);
  }

  private resolvePassages(claim: Claim): void {
    claim.citations = claim.citations.flatMap((citation) => {
      const id = passageIdOf(citation.url);
      if (id === undefined) return citation;
      if (!this.log.passage(id)) {
        const message = `No passage has the id ${id}.`;
        claim.observations = [...(claim.observations ?? []), { code: 'dangling_marker', message }];
        return [];
      }
      const cited = this.log.cite(id);
      // A quotation in the sentence is checked too.
      return citation.quote ? [cited, { ...cited, quote: citation.quote, shared: citation.shared }] : cited;
    });
  }

  private async check(delivery: Delivery, signal?: AbortSignal): Promise<Report> {
    return (await this.verifier.check(delivery, { signal, vouched: [...this.read.values()].flat() })).report;
  }

  /** A source is read once, so that its passage ids stay true while the page changes. */
  private async capturesOf(url: string, signal?: AbortSignal): Promise<Capture[]> {
    const known = this.read.get(sourceKey(url));
    if (known) return known;
    const lookup = await this.verifier.resolver.resolve({ url }, { signal });
    if (lookup.status !== 'found') {
      const reason = lookup.status === 'unavailable' ? lookup.reason : 'It is not among the sources given.';
      throw new CitewireError('source_unavailable', `Cannot read ${url}. ${reason}`);
    }
    if (lookup.captures.every(({ complete }) => complete) || lookup.live)
      this.read.set(sourceKey(url), lookup.captures);
    return lookup.captures;
  }
}

function refuse(message: string): never {
  throw new CitewireError('invalid_input', message);
}
