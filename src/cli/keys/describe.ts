import { grantsTrust, type TrustEntry } from '../../custody/trust.js';

/** How a key stands, in words, by all the entries that the list has for it. */
export function describeKey(entries: TrustEntry[], isRetired = false): string {
  const { own, name, from, valid_from, valid_until } = entries.find(grantsTrust) ?? {};
  const [since] = entries.flatMap(({ revoked_at }) => revoked_at ?? []).sort();
  const standing = entries.some(({ revoked }) => revoked)
    ? ['revoked']
    : [
        entries.some(grantsTrust) ? 'trusted' : 'not trusted',
        valid_from && `from ${valid_from}`,
        valid_until && `until ${valid_until}`,
        since && `but revoked since ${since}`,
      ];
  const owner = own ? `this installation${isRetired ? ', retired' : ''}` : (name ?? from);
  return [...standing, owner && `(${owner})`].filter(Boolean).join(' ');
}
