import { createSigner, generatePrivateKey } from '../src/custody/signature.js';

export const URL_Q3 = 'https://mill.example/q3';
export const URL_PORT = 'https://port.example/news';
export const NOW = new Date('2026-11-02T00:00:00Z');

export const SOURCES = [
  {
    url: URL_Q3,
    title: 'Third quarter report',
    publisher: 'Mill Works',
    publication_date: '2026-10-02',
    text: 'The quarter was dry. Ore output rose 14% in the third quarter. The mill is not cleared to reopen. The kiln burns wood.',
  },
  { url: URL_PORT, text: 'The port handled 300 ships in October. Fees stayed the same.' },
];

export function envelope(changes = {}, source = {}) {
  return {
    citation_contract_version: '1.0',
    claim: 'Ore output rose 14% in the third quarter.',
    confidence: 0.9,
    sources: [
      {
        url: URL_Q3,
        publisher: 'Mill Works',
        title: 'Third quarter report',
        publication_date: '2026-10-02',
        retrieved_at: '2026-11-01T08:00:00Z',
        supporting_excerpt: 'Ore output rose 14% in the third quarter.',
        source_type: 'secondary',
        ...source,
      },
    ],
    ...changes,
  };
}

export function portEnvelope(changes = {}, source = {}) {
  const claim = 'The port handled 300 ships in October.';
  return envelope(
    { claim, ...changes },
    { url: URL_PORT, supporting_excerpt: claim, title: 'news', publisher: 'port.example', ...source },
  );
}

export const codesOf = (claim) => claim.findings.map(({ code }) => code);

/** A keyring in memory that trusts the keys in a set, to which it adds its own. */
export async function keyringIn(trusted = new Set()) {
  const signer = await createSigner(await generatePrivateKey());
  trusted.add(signer.key);
  return { signer: async () => signer, trust: async () => (key) => trusted.has(key) };
}
