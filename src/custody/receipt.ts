import * as z from 'zod';
import { sha256 } from './digest.js';
import { fingerprintSchema } from './fingerprint.js';
import { openSigned, type Signer } from './signature.js';

export const RECEIPT_TYPE = 'citewire-receipt';

const digest = z.string().length(64);

/** One parcel that a hop received. */
const inputSchema = z.object({
  /** The receipts of those who last signed it. */
  parents: z.array(digest),
  envelopes: z.array(digest),
  /** It did not come straight from its parent. The value is the relay's name, or empty if that is unknown. */
  relay: z.string().optional(),
  /** What was wrong with its signatures on arrival. */
  broken: z.array(z.enum(['receipt', 'capture', 'answer'])).optional(),
  /** Receipts that its chain named and that did not come with it. */
  missing: z.array(digest).optional(),
});

const declarationSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('unused'), envelope: digest }),
  z.object({ action: z.literal('revised'), envelope: digest, as: digest }),
]);

const verdictSchema = z.object({
  /** The SHA-256 of the claim's text. */
  claim: digest,
  envelope: digest.optional(),
  verdict: z.enum(['verified', 'quoted', 'unverified', 'rejected']),
  findings: z.array(z.string()),
  score: z.number().optional(),
});

/** What a hop signs. It holds digests, and no content. */
export const receiptSchema = z
  .object({
    version: z.literal(1),
    agent: z.string(),
    signed_at: z.iso.datetime({ offset: true }),
    task_id: z.string().optional(),
    /** Present if the hop sent a message, which the receipt is then bound to. Otherwise it is bound to the task. */
    message_id: z.string().optional(),
    /** The SHA-256 of the parcel's text. */
    answer: digest,
    inputs: z.array(inputSchema),
    emitted: z.array(z.object({ envelope: digest, flags: z.array(z.string()) })),
    declared: z.array(declarationSchema),
    /** By id, for every envelope received or emitted. */
    fingerprints: z.record(z.string(), fingerprintSchema),
    /** The digests of the capture records that the hop vouches for, having retrieved them itself. */
    captures: z.array(digest),
    verdicts: z.array(verdictSchema),
    /** The digest of the policy, and the name of the judge, that gave the verdicts. */
    policy: digest,
    judge: z.string().nullable(),
  })
  .meta({ title: 'citewire receipt, version 1' });

const compiledSchema = z.compile(receiptSchema);

export type ReceiptBody = z.infer<typeof receiptSchema>;
export type ReceiptInput = z.infer<typeof inputSchema>;
export type Declaration = z.infer<typeof declarationSchema>;

/** A receipt whose signature holds. */
export interface Receipt {
  /** The SHA-256 of the JWS. */
  id: string;
  jws: string;
  key: string;
  body: ReceiptBody;
}

export async function signReceipt(signer: Signer, body: ReceiptBody): Promise<Receipt> {
  const jws = await signer.sign(RECEIPT_TYPE, body);
  return { id: sha256(jws), jws, key: signer.key, body };
}

/** Undefined if the signature does not hold or the payload is no receipt of a known version. */
export async function openReceipt(jws: unknown): Promise<Receipt | undefined> {
  const signed = await openSigned(RECEIPT_TYPE, jws);
  const body = signed && compiledSchema.safeParse(signed.payload).data;
  return body && { id: sha256(jws as string), jws: jws as string, key: signed.key, body };
}

export const parentsOf = ({ body }: Receipt): string[] => body.inputs.flatMap(({ parents }) => parents);

/** The receipts with each after its parents, and otherwise in the order given. */
export function parentsFirst(receipts: Iterable<Receipt>): Receipt[] {
  const waiting = new Map(Array.from(receipts, (receipt) => [receipt.id, receipt]));
  const ordered: Receipt[] = [];
  const place = (receipt: Receipt | undefined) => {
    if (!receipt || !waiting.delete(receipt.id)) return;
    for (const parent of parentsOf(receipt)) place(waiting.get(parent));
    ordered.push(receipt);
  };
  for (const receipt of waiting.values()) place(receipt);
  return ordered;
}

/**
 * Tells a capture that is an agent's answer, which stays model-generated whoever signs it as a source. An answer that
 * only repeats a short source whole came after the capture of it, and is not one. Give the receipts parents first.
 */
export function answerTest(receipts: readonly Receipt[]): (digest: string, textDigest: string) => boolean {
  const answeredAt = new Map<string, number>();
  const vouchedAt = new Map<string, number>();
  for (const [at, { body }] of [...receipts.entries()].reverse()) {
    answeredAt.set(body.answer, at);
    for (const digest of body.captures) vouchedAt.set(digest, at);
  }
  return (digest, textDigest) => (answeredAt.get(textDigest) ?? Infinity) < (vouchedAt.get(digest) ?? Infinity);
}
