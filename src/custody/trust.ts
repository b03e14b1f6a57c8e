import * as z from 'zod';
import type { Trust } from './signature.js';

const time = z.iso.datetime({ offset: true });

/** An Ed25519 public key in base64url, in the one spelling that has no spare bits set. */
export const keyIdSchema = z.string().regex(/^[\w-]{42}[AEIMQUYcgkosw048]$/);

/** Strict, since a misspelt `revoked` would leave a key trusted. */
export const trustEntrySchema = z.strictObject({
  key: keyIdSchema,
  name: z.string().optional(),
  /** The JWKS that it came from. */
  from: z.string().optional(),
  /** This installation once signed with it. */
  own: z.boolean().optional(),
  /** The key is trusted for what it signed between these times. */
  valid_from: time.optional(),
  valid_until: time.optional(),
  /** Nothing that it signed is trusted. A signer states the time itself, so only this stops a thief. */
  revoked: z.boolean().optional(),
  /** Nothing that it signed from this time on is trusted, whatever another entry says. */
  revoked_at: time.optional(),
});

export type TrustEntry = z.infer<typeof trustEntrySchema>;

export function trustOf(entries: readonly TrustEntry[]): Trust {
  const byKey = new Map<string, TrustEntry[]>();
  for (const entry of entries) byKey.set(entry.key, [...(byKey.get(entry.key) ?? []), entry]);
  return (key, signedAt) => {
    const at = Date.parse(signedAt);
    const reached = (time: string | undefined) => time !== undefined && at >= Date.parse(time);
    const listed = byKey.get(key) ?? [];
    const covers = (entry: TrustEntry) =>
      grantsTrust(entry) && (!entry.valid_from || reached(entry.valid_from)) && !reached(entry.valid_until);
    return listed.some(covers) && !listed.some(({ revoked, revoked_at }) => revoked || reached(revoked_at));
  };
}

/** A revocation is an entry of its own, and makes no key trusted for the time before it. */
export const grantsTrust = ({ revoked, revoked_at }: TrustEntry): boolean => !revoked && revoked_at === undefined;
