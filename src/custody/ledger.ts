import * as z from 'zod';
import { CitewireError } from '../contract/errors.js';
import type { Parcel } from '../contract/parcel.js';
import { isCitewireData } from '../contract/recognise.js';
import { type CapturePart, captureDigest, capturePartSchema, openVoucher } from './capture-part.js';
import { Chain } from './chain.js';
import { alters } from './compare.js';
import { idOf, sha256 } from './digest.js';
import { envelopesIn } from './envelopes-in.js';
import { type Fingerprint, fingerprintOf, samePrint } from './fingerprint.js';
import { openReceipt, parentsFirst, parentsOf, type Receipt, type ReceiptInput } from './receipt.js';
import type { Trust } from './signature.js';

/** Far above any real chain, and low enough that checking the signatures cannot tie a receiver up. */
export const MAX_RECEIPTS = 1000;

const compiledPartSchema = z.compile(capturePartSchema);

type Broken = NonNullable<ReceiptInput['broken']>[number];

/** Everything that one hop has received: envelopes, captures, and the receipts of those who had them before. */
export class Ledger {
  readonly inputs: ReceiptInput[] = [];
  readonly receipts = new Map<string, Receipt>();
  /** By id, in order of arrival. */
  readonly envelopes = new Map<string, Record<string, unknown>>();
  /** By the digest of their records. */
  readonly captures = new Map<string, CapturePart>();
  readonly fingerprints = new Map<string, Fingerprint>();
  /** By the digest of a capture, who vouches for it. */
  readonly vouchers = new Map<string, { key: string; signedAt: string }[]>();

  constructor(public trust: Trust) {}

  /** Returns the parcel's envelopes, those that can have no id too. */
  async receive(
    parcel: Parcel,
    { from, inReplyTo }: { from?: string; inReplyTo?: string } = {},
  ): Promise<Record<string, unknown>[]> {
    const ours = parcel.data.filter(isCitewireData);
    const broken = new Set<Broken>();
    const carried = await this.openReceipts(
      ours.filter(({ citewire }) => citewire === 'receipt'),
      broken,
    );

    const named = new Set(carried.flatMap(parentsOf));
    const heads = carried.filter(({ id }) => !named.has(id));
    const parents = heads.map(({ id }) => id);
    const arrived = envelopesIn(parcel.data);
    const envelopes = arrived.flatMap((each) => this.admit(each) ?? []);
    if (inReplyTo && !named.has(inReplyTo) && !parents.includes(inReplyTo)) {
      // Beside a new chain, an edited envelope would pass for that chain's own claim. So it is compared apart.
      if (heads.length > 0 && this.isAltered(inReplyTo, envelopes))
        this.inputs.push({ parents: [inReplyTo], envelopes, relay: from ?? '' });
      else parents.push(inReplyTo);
    }

    const body = parents.length === 1 ? heads[0]?.body : undefined;
    const addressed = body?.message_id
      ? body.message_id === parcel.messageId
      : body?.task_id && body.task_id === parcel.taskId;
    if (addressed && body?.answer !== sha256(parcel.text)) broken.add('answer');

    const input: ReceiptInput = { parents, envelopes };
    const missing = [...named].filter((id) => !this.receipts.has(id));
    const listed = new Set(carried.flatMap(({ body }) => body.captures));
    for (const part of ours.filter(({ citewire }) => citewire === 'capture')) {
      // A hop sends no capture that nobody signed, so one in its own parcel was changed on the way.
      if (!(await this.addCapture(part, addressed && missing.length === 0 ? listed : undefined))) broken.add('capture');
    }
    const misdescribes = ({ body }: Receipt, id: string) =>
      body.fingerprints[id] && !samePrint(body.fingerprints[id], this.fingerprints.get(id));
    if (heads.some((head) => input.envelopes.some((id) => misdescribes(head, id)))) broken.add('receipt');
    if (!addressed) input.relay = from ?? '';
    if (broken.size > 0) input.broken = [...broken];
    if (missing.length > 0) input.missing = missing;
    this.inputs.push(input);
    return arrived;
  }

  /** Notes an envelope's fingerprint, and returns its id. */
  identify(envelope: Record<string, unknown>, id = idOf(envelope)): string | undefined {
    if (id && !this.fingerprints.has(id)) this.fingerprints.set(id, fingerprintOf(envelope));
    return id;
  }

  addReceipt(receipt: Receipt): void {
    const { id, key, body } = receipt;
    this.receipts.set(id, receipt);
    for (const digest of body.captures) this.addVoucher(digest, { key, signedAt: body.signed_at });
  }

  /** Whether a key that the operator trusts signed a capture. */
  isVouched(digest: string): boolean {
    return this.vouchers.get(digest)?.some(({ key, signedAt }) => this.trust(key, signedAt)) ?? false;
  }

  /** The receipts that lead up to this hop, each after its parents. A hand-off that got no answer is not among them. */
  ancestry(): Receipt[] {
    const ids = new Set(this.inputs.flatMap(({ parents }) => parents));
    const receipts: Receipt[] = [];
    for (const id of ids) {
      const receipt = this.receipts.get(id);
      if (receipt) receipts.push(receipt);
      for (const parent of receipt ? parentsOf(receipt) : []) ids.add(parent);
    }
    return parentsFirst(receipts);
  }

  /** The chain so far, and the hops that this one follows. */
  trace(): { chain: Chain; parents: string[] } {
    const chain = new Chain(this.fingerprints, this.trust);
    for (const receipt of this.ancestry()) chain.addReceipt(receipt);
    return { chain, parents: [...new Set(this.inputs.flatMap((input) => chain.addInput(input)))] };
  }

  private isAltered(handOff: string, after: string[]): boolean {
    const before = this.receipts.get(handOff)?.body.emitted.map(({ envelope }) => envelope) ?? [];
    return alters({ before, after, fingerprints: this.fingerprints });
  }

  private addVoucher(digest: string, voucher: { key: string; signedAt: string }): void {
    if (!this.vouchers.get(digest)?.push(voucher)) this.vouchers.set(digest, [voucher]);
  }

  private admit(envelope: Record<string, unknown>): string | undefined {
    const id = this.identify(envelope);
    if (id) this.envelopes.set(id, envelope);
    return id;
  }

  private async openReceipts(parts: Record<string, unknown>[], broken: Set<Broken>): Promise<Receipt[]> {
    const signatures = [...new Set(parts.map(({ jws }) => jws))];
    if (signatures.length > MAX_RECEIPTS) {
      throw new CitewireError(
        'limit_exceeded',
        `The chain has ${signatures.length} receipts. The limit is ${MAX_RECEIPTS}.`,
      );
    }
    const opened = await Promise.all(signatures.map(openReceipt));
    if (opened.includes(undefined)) broken.add('receipt');
    const receipts = opened.filter((receipt) => receipt !== undefined);
    for (const receipt of receipts) this.addReceipt(receipt);
    return receipts;
  }

  /** False if the capture is not what was signed. One that nobody signed is kept, and proves nothing. */
  private async addCapture(value: unknown, listed?: ReadonlySet<string>): Promise<boolean> {
    const part = compiledPartSchema.safeParse(value).data;
    if (!part || (part.text !== undefined && sha256(part.text) !== part.capture.sha256)) return false;
    const digest = captureDigest(part);
    if (part.voucher !== undefined) {
      const voucher = await openVoucher(part.voucher, digest);
      if (!voucher) return false;
      this.addVoucher(digest, voucher);
    } else if (listed && !listed.has(digest)) return false;
    this.captures.set(digest, { ...this.captures.get(digest), ...part });
    return true;
  }
}
