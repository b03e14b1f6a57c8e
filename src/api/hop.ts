import type { Capture } from '../contract/capture.js';
import type { Claim, Submission } from '../contract/claim.js';
import type { Envelope } from '../contract/envelope.js';
import type { AnswerOptions, Emission, Hop, ReceiveOptions, SendOptions } from '../contract/hop.js';
import type { Parcel } from '../contract/parcel.js';
import { isCitationRequest } from '../contract/recognise.js';
import type { CustodyHop, Report, Skipped } from '../contract/report.js';
import { validateEnvelope } from '../contract/validate.js';
import { captureDigest } from '../custody/capture-part.js';
import { createCapture, sha256 } from '../custody/digest.js';
import { Holdings } from '../custody/holdings.js';
import { Ledger } from '../custody/ledger.js';
import { type Declaration, signReceipt } from '../custody/receipt.js';
import type { Signer, Trust } from '../custody/signature.js';
import { checkWithLedger } from '../verify/check-ledger.js';
import { parseCitationRequest, type TightenedPolicy, tighten } from '../verify/citation-request.js';
import { withBorrowedFaults, withCustody } from '../verify/custody-findings.js';
import { statementOf } from '../verify/hop-receipt.js';
import {
  citedEvidence,
  type EvidenceOptions,
  ownEvidence,
  withoutLongOmissions,
  withoutOtherPassages,
} from '../verify/shared-evidence.js';
import type { CheckOptions } from '../verify/verifier.js';
import { type AnswerEvent, answerChannel } from './answer-channel.js';
import { markAnswer } from './mark-answer.js';

export interface HopSettings extends Omit<CheckOptions, 'vouched'>, EvidenceOptions {
  agent: string;
  taskId: string;
  policy: TightenedPolicy;
  signer: Signer;
  trust: Trust;
}

/** What is about to leave the hop. */
interface Draft extends Pick<AnswerOptions, 'text' | 'messageId'> {
  envelopes: Record<string, unknown>[];
  declared: Declaration[];
  /** Envelopes that the agent left out without a word, and that the hop has put back. */
  restored?: string[];
  /** A hand-off of chosen envelopes, whose receiver is not to see the evidence for the others. */
  isShare?: boolean;
  /** Present for an answer, whose text is checked and marked. */
  prose?: { claims: Claim[]; skipped: Skipped[]; sent: number };
}

/** Stands for the hop's own receipt in its report, until signing gives that an id. */
const UNSIGNED_YET = 'this hop';

/** Kept, since each `import()` resolves its path anew. */
let answerModule: Promise<typeof import('../formats/a2a/outgoing.js')> | undefined;

export class SigningHop implements Hop {
  private readonly ledger: Ledger;
  private readonly holdings: Holdings;
  private readonly captures: Capture[] = [];

  constructor(private settings: HopSettings) {
    this.ledger = new Ledger(settings.trust);
    this.holdings = new Holdings(this.ledger);
  }

  get envelopes(): Envelope[] {
    return this.holdings.current().filter((envelope): envelope is Envelope => validateEnvelope(envelope).ok);
  }

  async receive(parcel: Parcel, { from, inReplyTo }: ReceiveOptions = {}): Promise<void> {
    const policy = parcel.data
      .filter(isCitationRequest)
      .map(parseCitationRequest)
      .reduce(tighten, this.settings.policy);
    if (policy !== this.settings.policy) this.settings = { ...this.settings, policy };
    this.holdings.takeIn(await this.ledger.receive(parcel, { from, inReplyTo: inReplyTo?.receipt }));
    // Another agent's words can be cited by this address, and only as model-generated.
    const url = parcel.taskId ? `a2a:task/${parcel.taskId}` : `a2a:message/${parcel.messageId}`;
    if (parcel.text) this.captures.push(createCapture({ url, text: parcel.text, source_type: 'model-generated' }));
  }

  async check(): Promise<Report> {
    const { report } = await this.verify({ claims: this.holdings.current().map((envelope) => ({ envelope })) });
    return withCustody(report, this.ledger.trace().chain, this.ledger.inputs, this.settings.policy);
  }

  rejects({ summary }: Report): boolean {
    return this.settings.policy.on_rejected === 'reject' && summary.rejected > 0;
  }

  add(envelope: Envelope, ...captures: Capture[]): void {
    this.holdings.add(envelope);
    this.captures.push(...captures);
  }

  revise(envelope: Envelope, changes: Partial<Envelope>): Envelope {
    const revised = { ...envelope, ...changes };
    this.holdings.revise(envelope, revised);
    return revised;
  }

  unused(envelope: Envelope): void {
    this.holdings.leaveUnused(envelope);
  }

  send({ text, envelopes, messageId = crypto.randomUUID() }: SendOptions): Promise<Emission> {
    return this.emit({ text, messageId, isShare: envelopes !== undefined, ...this.holdings.select(envelopes) });
  }

  async answer({ text, envelopes = [], parts = [], messageId, sent = 0 }: AnswerOptions): Promise<Emission> {
    answerModule ??= import('../formats/a2a/outgoing.js');
    const { wrapped, claims, skipped } = (await answerModule).importOutgoing(text, parts, envelopes);
    const prose = { sent, claims, skipped };
    return this.emit({ text, messageId, prose, ...this.holdings.complete(envelopes, wrapped) });
  }

  private async verify(submission: Submission) {
    this.ledger.trust = (await this.ledger.trust.latest?.()) ?? this.ledger.trust;
    return checkWithLedger(submission, this.ledger, { vouched: [...new Set(this.captures)], ...this.settings });
  }

  private async emit({
    text,
    messageId,
    envelopes,
    declared,
    restored = [],
    isShare,
    prose,
  }: Draft): Promise<Emission> {
    const { ledger, settings } = this;
    const { agent, taskId, signer, policy, judge } = settings;
    const checked = await this.verify({
      claims: envelopes.map((envelope) => ({ envelope })),
      answerClaims: prose?.claims,
      skipped: prose?.skipped,
    });

    const emitted = envelopes.flatMap((each, at) => ledger.identify(each, checked.report.claims[at]?.envelope) ?? []);
    const signed_at = (settings.now ?? new Date()).toISOString();
    const { chain, parents } = ledger.trace();
    const { key } = signer;
    const hop: CustodyHop = {
      id: UNSIGNED_YET,
      agent,
      signed: true,
      trusted: ledger.trust(key, signed_at),
      key,
      signed_at,
      parents,
      faults: [],
    };
    chain.hops.set(hop.id, hop);
    chain.addPassing(hop, ledger.inputs, emitted, declared);
    const lostEarlier = new Set(
      chain.faults.flatMap(({ code, envelope }) => (code === 'claim_dropped' ? envelope : [])),
    );
    for (const envelope of restored.filter((id) => !lostEarlier.has(id)))
      chain.blame(hop, { code: 'claim_dropped', envelope, deed: 'left the claim out without saying so' });

    let report = withCustody(withoutLongOmissions(checked, settings), chain, ledger.inputs, policy, declared);
    report = withBorrowedFaults(report, policy);
    if (prose) {
      const unused = new Set(declared.flatMap(({ action, envelope }) => (action === 'unused' ? envelope : [])));
      ({ text, report } = markAnswer(text, report, { sent: prose.sent, unused }));
    }

    const own = new Map(
      (await ownEvidence(checked, checked.foreign, settings)).map((part) => [captureDigest(part), part]),
    );
    const receipt = await signReceipt(signer, {
      version: 1,
      agent,
      signed_at,
      task_id: taskId,
      message_id: messageId,
      answer: sha256(text),
      declared,
      captures: [...own.keys()],
      judge: judge?.id ?? null,
      ...statementOf({ ledger, report, emitted, inherited: chain.flagsOn(ledger.inputs, declared), policy }),
    });
    const earlier = ledger.ancestry();
    ledger.addReceipt(receipt);
    hop.id = receipt.id;
    for (const finding of report.claims.flatMap(({ findings }) => findings)) {
      if (finding.hop_id === UNSIGNED_YET) finding.hop_id = receipt.id;
    }

    const cited = citedEvidence(ledger, earlier, checked.cited);
    const forwarded = isShare ? withoutOtherPassages(cited, ledger, report) : cited;
    const data = [
      ...envelopes,
      { citewire: 'report', report, policy },
      ...new Map([...own, ...forwarded]).values(),
      ...[...earlier, receipt].map(({ jws }) => ({ citewire: 'receipt', jws })),
    ];
    if (prose) answerChannel.publish({ agent, taskId, report } satisfies AnswerEvent);
    return { taskId, messageId, text, data, report, receipt: receipt.id, captures: checked.captures };
  }
}
