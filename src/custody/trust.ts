import * as z from 'zod';
import type { Trust } from './signature.js';

const time = z.iso.datetime({ offset: true });

export const trustEntrySchema = z.object({
  key: z.string().regex(/^[\w-]{43}$/),
  name: z.string().optional(),
  /** The key is trusted for what it signed between these times. */
  valid_from: time.optional(),
  valid_until: time.optional(),
  /** Nothing that it signed from this time on is trusted, whatever another entry says. */
  revoked_at: time.optional(),
});

export type TrustEntry = z.infer<typeof trustEntrySchema>;

export function trustOf(entries: readonly TrustEntry[]): Trust {
  return (key, signedAt) => {
    const at = Date.parse(signedAt);
    const reached = (time: string | undefined) => time !== undefined && at >= Date.parse(time);
    const listed = entries.filter((entry) => entry.key === key);
    const covers = ({ valid_from, valid_until }: TrustEntry) =>
      (!valid_from || reached(valid_from)) && !reached(valid_until);
    return listed.some(covers) && !listed.some(({ revoked_at }) => reached(revoked_at));
  };
}
