import type { FindingCode } from '../contract/codes.js';
import { type Bundle, SEAL_TYPE, sealSchema } from './bundle.js';
import { type CapturePart, openVoucher } from './capture-part.js';
import { idOf, sha256 } from './digest.js';
import { answerTest, openReceipt, parentsOf, type Receipt } from './receipt.js';
import { openSigned, type Trust } from './signature.js';
import { openTombstone, type Tombstone } from './tombstone.js';

/** Why a bundle is not intact. */
export interface AuditProblem {
  code:
    | 'malformed'
    | 'seal'
    | 'receipt'
    | 'order'
    | 'answer'
    | 'envelope'
    | 'verdict'
    | 'capture'
    | 'tombstone'
    | 'chain'
    | 'quote';
  message: string;
  /** The index of the claim that it touches. Without one, it touches them all. */
  claim?: number;
  /** The finding that it gives the claim. Default `bad_signature`. */
  finding?: FindingCode;
}

export interface AuditSigner {
  key: string;
  /** What it signed: `seal`, `tombstone`, `capture`, or the receipt of the agent of this name. */
  signed: string[];
  /** For all of these, at the times that they state. */
  trusted: boolean;
}

/** A capture whose text is what somebody signed. It is `own` if the last hop vouches for it. */
export type SignedCapture = CapturePart['capture'] & { text: string; trusted: boolean; own: boolean };

/** What the signatures of a bundle establish, before its claims are looked at. */
export class Signatures {
  readonly problems: AuditProblem[] = [];
  readonly signers = new Map<string, AuditSigner>();
  /** Those that hold, in the bundle's order. */
  readonly receipts: Receipt[] = [];
  readonly captures: SignedCapture[] = [];
  readonly tombstones: Tombstone[] = [];
  /** The answer's own receipt, if it holds. */
  last: Receipt | undefined;
  /** Whether the keys that speak for the verdicts are trusted: those of the last receipt and of the seal. */
  verdictsTrusted = false;

  private constructor(
    private readonly bundle: Bundle,
    private readonly trust: Trust,
  ) {}

  static async check(bundle: Bundle, trust: Trust): Promise<Signatures> {
    const signatures = new Signatures(bundle, trust);
    await signatures.checkSeal();
    await signatures.checkReceipts();
    signatures.checkOrder();
    await signatures.checkTombstones();
    signatures.checkBinding();
    await signatures.checkCaptures();
    return signatures;
  }

  private fail(code: AuditProblem['code'], message: string): void {
    this.problems.push({ code, message });
  }

  private noteSigner(key: string, signedAt: string, what: string): boolean {
    const trusted = this.trust(key, signedAt);
    const signer = this.signers.get(key) ?? { key, signed: [], trusted };
    if (!signer.signed.includes(what)) signer.signed.push(what);
    signer.trusted &&= trusted;
    this.signers.set(key, signer);
    return trusted;
  }

  private async checkSeal(): Promise<void> {
    const { seal, ...content } = this.bundle;
    const signed = await openSigned(SEAL_TYPE, seal);
    const body = signed && sealSchema.safeParse(signed.payload).data;
    if (!signed || !body) return this.fail('seal', "The seal's signature does not hold.");
    this.verdictsTrusted = this.noteSigner(signed.key, body.signed_at, 'seal');
    if (body.bundle !== idOf(content)) this.fail('seal', 'The bundle was changed after it was sealed.');
  }

  private async checkReceipts(): Promise<void> {
    const { receipts } = this.bundle;
    if (receipts.length === 0) return this.fail('receipt', 'The bundle has no receipt.');
    const opened = await Promise.all(receipts.map(openReceipt));
    for (const [at, receipt] of opened.entries()) {
      if (receipt) this.receipts.push(receipt);
      else this.fail('receipt', `The signature of receipt ${at + 1} does not hold.`);
    }
    this.last = opened.at(-1);
    for (const { key, body } of this.receipts) this.noteSigner(key, body.signed_at, body.agent);
  }

  private checkOrder(): void {
    const { receipts } = this;
    const present = new Set(receipts.map(({ id }) => id));
    const named = new Set(receipts.flatMap(parentsOf));
    // A receipt that a hop found missing on arrival is that chain's fault, which the bundle truly records.
    const lost = new Set(receipts.flatMap(({ body }) => body.inputs.flatMap(({ missing = [] }) => missing)));
    const before = new Set<string>();
    for (const receipt of receipts) {
      const subject = `The receipt of ${receipt.body.agent}`;
      const absent = parentsOf(receipt).filter((id) => !before.has(id));
      if (absent.some((id) => present.has(id))) this.fail('order', `${subject} stands before one that it follows.`);
      else if (absent.some((id) => !lost.has(id)))
        this.fail('order', `${subject} follows one that is not in the bundle.`);
      else if (before.has(receipt.id)) this.fail('order', `${subject} stands twice.`);
      else if (this.last && receipt !== this.last && !named.has(receipt.id))
        this.fail('order', `${subject} does not lead to the last one.`);
      before.add(receipt.id);
    }
  }

  private async checkTombstones(): Promise<void> {
    for (const [at, jws] of this.bundle.tombstones.entries()) {
      const tombstone = await openTombstone(jws);
      if (!tombstone) this.fail('tombstone', `The signature of tombstone ${at + 1} does not hold.`);
      else if (tombstone.receipt !== this.last?.id)
        this.fail('tombstone', `Tombstone ${at + 1} is for another answer.`);
      else {
        this.noteSigner(tombstone.key, tombstone.signed_at, 'tombstone');
        this.tombstones.push(tombstone);
      }
    }
  }

  private checkBinding(): void {
    this.verdictsTrusted &&= this.last !== undefined && this.trust(this.last.key, this.last.body.signed_at);
    if (!this.last) return;
    const { task_id, message_id, answer, policy } = this.bundle;
    const { body } = this.last;
    if (body.task_id !== task_id || body.message_id !== message_id)
      this.fail('answer', 'The last receipt is for another task or message.');
    if (answer === null ? this.tombstones.length === 0 : sha256(answer) !== body.answer)
      this.fail('answer', "The answer's text is not the one that was signed.");
    if (idOf(policy) !== body.policy) this.fail('verdict', 'The policy is not the one that gave the verdicts.');
  }

  private async checkCaptures(): Promise<void> {
    const vouched = new Map<string, boolean>();
    const vouch = (digest: string, trusted: boolean) => vouched.set(digest, trusted || vouched.get(digest) === true);
    // An earlier hop's answer is no evidence, whoever passed it to the last hop as a capture. What the last hop read
    // itself is, even if an answer repeats it word for word.
    const isAnswer = answerTest(this.receipts.filter((receipt) => receipt !== this.last));
    const own = new Set(this.last?.body.captures);
    for (const { key, body } of this.receipts) {
      const trusted = this.trust(key, body.signed_at);
      for (const digest of body.captures) vouch(digest, trusted);
    }
    for (const { capture, text, voucher } of this.bundle.captures) {
      const digest = idOf(capture);
      const signed = digest && voucher !== undefined ? await openVoucher(voucher, digest) : undefined;
      if (!digest || (text !== undefined && sha256(text) !== capture.sha256) || (voucher !== undefined && !signed)) {
        this.fail('capture', `A capture of ${capture.url} is not what was signed.`);
        continue;
      }
      if (signed) vouch(digest, this.noteSigner(signed.key, signed.signedAt, 'capture'));
      // One that nobody signed came with the claims, and proves nothing.
      const trusted = vouched.get(digest);
      const generated = isAnswer(digest, capture.sha256) &&
        !own.has(digest) && { source_type: 'model-generated' as const };
      if (text !== undefined && trusted !== undefined)
        this.captures.push({ ...capture, ...generated, text, trusted, own: own.has(digest) });
    }
  }
}
