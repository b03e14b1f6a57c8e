import { envelopeId } from '../../src/custody/digest.js';
import { fingerprintOf } from '../../src/custody/fingerprint.js';
import { openReceipt, signReceipt } from '../../src/custody/receipt.js';

/** By name: the code, the words of the finding, and the members that change in the envelope and in its source. */
export const TAMPERINGS = {
  drop: { code: 'claim_dropped', deed: /dropped/ },
  claim: { code: 'envelope_changed', deed: /the claim/, envelope: { claim: 'Ore output soared.' } },
  excerpt: { code: 'envelope_changed', deed: /excerpt/, source: { supporting_excerpt: 'The kiln burns wood.' } },
  url: { code: 'envelope_changed', deed: /URL/, source: { url: 'https://journal.example/' } },
  date: { code: 'envelope_changed', deed: /date/, source: { publication_date: '2026-10-03' } },
  confidence: { code: 'envelope_changed', deed: /raised the confidence/, envelope: { confidence: 0.99 } },
  flag: { code: 'envelope_changed', deed: /removed the flag low_confidence/ },
  type: { code: 'source_promoted', deed: /secondary to primary/, source: { source_type: 'primary' } },
};

/** A parcel's data with its first envelope tampered with. */
export function tampered([first, ...rest], { kind, envelope, source }) {
  if (kind === 'drop') return rest;
  return [{ ...first, ...envelope, sources: [{ ...first.sources[0], ...source }] }, ...rest];
}

/** What a dishonest signer sends: the tampered data, under a receipt of its own for that. */
export async function resigned(data, order, signer) {
  const changed = tampered(data, order);
  const body = (await openReceipt(data.at(-1).jws))?.body as ReturnType<typeof JSON.parse>;
  if (order.kind === 'drop') body.emitted.shift();
  else {
    body.emitted[0] = { envelope: envelopeId(changed[0]), flags: order.kind === 'flag' ? [] : body.emitted[0].flags };
    body.fingerprints[envelopeId(changed[0])] = fingerprintOf(changed[0]);
  }
  return changed.with(-1, { citewire: 'receipt', jws: (await signReceipt(signer, body)).jws });
}
