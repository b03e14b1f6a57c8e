import type { TrustedKeys, VerifiedCard } from './signature.js';

/** Rejects unless one of the trusted keys signed this card. The library for signatures is loaded on first use. */
export async function verifyCard(card: object, trusted: TrustedKeys): Promise<VerifiedCard> {
  return (await import('./signature.js')).checkSignatures(card, trusted);
}
