import * as z from 'zod';
import { openSigned, type Signer } from './signature.js';

export const TOMBSTONE_TYPE = 'citewire-tombstone';

const digest = z.string().length(64);

/** The signed word that content was erased. It holds none of that content, not even the source's address. */
export const tombstoneSchema = z
  .object({
    version: z.literal(1),
    signed_at: z.iso.datetime({ offset: true }),
    /** A task's id, or the SHA-256 of a source's URL without its fragment and tracking parameters. */
    erased: z.union([z.object({ task: z.string() }), z.object({ source: digest })]),
    reason: z.string().optional(),
    /** In a bundle: the last receipt of the answer that lost its text, and which of that receipt's verdicts lost their claims. */
    receipt: digest.optional(),
    claims: z.array(z.int().nonnegative()).optional(),
  })
  .meta({ title: 'citewire tombstone, version 1' });

export type TombstoneBody = z.infer<typeof tombstoneSchema>;
export type Tombstone = TombstoneBody & { key: string };

export const signTombstone = (signer: Signer, body: TombstoneBody): Promise<string> =>
  signer.sign(TOMBSTONE_TYPE, body);

/** Undefined if the signature does not hold or the payload is no tombstone of a known version. */
export async function openTombstone(jws: unknown): Promise<Tombstone | undefined> {
  const signed = await openSigned(TOMBSTONE_TYPE, jws);
  const body = signed && tombstoneSchema.safeParse(signed.payload).data;
  return body && { ...body, key: signed.key };
}
