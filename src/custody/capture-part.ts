import * as z from 'zod';
import type { Capture } from '../contract/capture.js';
import { CitewireError } from '../contract/errors.js';
import { SOURCE_TYPES } from '../contract/source-type.js';
import { digestOf } from './digest.js';
import { openSigned, type Signer } from './signature.js';

export const VOUCHER_TYPE = 'citewire-voucher';

const span = { start: z.int().nonnegative(), end: z.int().nonnegative() };

const regionSchema = z.discriminatedUnion('kind', [
  z.object({ ...span, kind: z.literal('heading'), level: z.number() }),
  z.object({ ...span, kind: z.literal('page'), number: z.number() }),
  z.object({ ...span, kind: z.literal('table_row'), reading: z.string() }),
  z.object({ ...span, kind: z.literal('outside_main'), reason: z.enum(['hidden', 'navigation', 'comment']) }),
  z.object({ ...span, kind: z.literal('interruption') }),
]);

/** All that is signed of a capture. The text is signed through its digest; a tool call's arguments never travel. */
const recordSchema = z.object({
  url: z.string(),
  sha256: z.string().length(64),
  retrieved_at: z.string(),
  complete: z.boolean(),
  title: z.string().nullable(),
  publisher: z.string().nullable(),
  publication_date: z.string().nullable(),
  source_type: z.enum(SOURCE_TYPES).optional(),
  aliases: z.array(z.string()).optional(),
  regions: z.array(regionSchema).optional(),
});

export const capturePartSchema = z
  .object({
    citewire: z.literal('capture'),
    capture: recordSchema,
    text: z.string().optional(),
    /** Where the text of a large capture can be had. */
    reference: z.object({ url: z.string(), expires_at: z.string() }).optional(),
    /** For a capture that no receipt vouches for: its own signature. */
    voucher: z.string().optional(),
  })
  .meta({ title: 'citewire capture part' });

export const voucherSchema = z
  .object({ version: z.literal(1), capture: z.string().length(64), signed_at: z.iso.datetime({ offset: true }) })
  .meta({ title: 'citewire voucher, version 1' });

export type CapturePart = z.infer<typeof capturePartSchema>;

export function capturePartOf(capture: Capture): CapturePart {
  return { citewire: 'capture', capture: recordSchema.parse(capture), text: capture.text };
}

/** What receipts and vouchers name a capture by. */
export const captureDigest = (part: Pick<CapturePart, 'capture'>): string => digestOf(part.capture);

/** Signs a capture on its own, for a program that retrieves sources and makes no receipts. */
export async function vouchFor(capture: Capture, signer: Signer, now = new Date()): Promise<CapturePart> {
  if (capture.unconfirmed) {
    const cause = "Its text is only in a tool's listing, where another page could have put it. Fetch the page itself.";
    throw new CitewireError('invalid_input', cause);
  }
  const part = capturePartOf(capture);
  const voucher = await signer.sign(VOUCHER_TYPE, {
    version: 1,
    capture: captureDigest(part),
    signed_at: now.toISOString(),
  });
  return { ...part, voucher };
}

/** Who signed a capture's voucher and when, or undefined if the voucher is broken or is for another capture. */
export async function openVoucher(jws: string, digest: string): Promise<{ key: string; signedAt: string } | undefined> {
  const signed = await openSigned(VOUCHER_TYPE, jws);
  const body = signed && voucherSchema.safeParse(signed.payload).data;
  return signed && body?.capture === digest ? { key: signed.key, signedAt: body.signed_at } : undefined;
}
