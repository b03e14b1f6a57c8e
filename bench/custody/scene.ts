import { createVerifier, type Emission, type Envelope, type Parcel } from 'citewire';
import { createSigner, generatePrivateKey } from '#dist/custody/signature.js';

const signer = await createSigner(await generatePrivateKey());
export const keyring = { signer: async () => signer, trust: async () => (key: string) => key === signer.key };

const sentence = (n: number) =>
  `Shaft ${n} of the northern field gave ${100 + ((n * 37) % 900)} tonnes of ore in the third quarter.`;
const aside = (n: number) =>
  Array.from({ length: 6 }, (_, at) => `Crew ${at} of shaft ${n} worked its usual hours.`).join(' ');

/** Envelopes, and the private sources that they quote: so many claims to a source, each in a passage of its own. */
export function scene(claims: number, perSource: number) {
  const urlOf = (n: number) => `https://mill.example/report/${Math.floor(n / perSource)}`;
  const texts = new Map<string, string>();
  const envelopes = Array.from({ length: claims }, (_, n): Envelope => {
    texts.set(urlOf(n), `${texts.get(urlOf(n)) ?? ''}${sentence(n)} ${aside(n)}\n\n`);
    const source = {
      url: urlOf(n),
      publisher: 'Mill Works',
      title: 'Third quarter report',
      publication_date: new Date().toISOString().slice(0, 10),
      retrieved_at: new Date().toISOString(),
      supporting_excerpt: sentence(n),
      source_type: 'secondary' as const,
    };
    return { citation_contract_version: '1.0', claim: sentence(n), confidence: 0.9, sources: [source] };
  });
  return { envelopes, sources: Array.from(texts, ([url, text]) => ({ url, text })) };
}

export const verifierOf = (sources: { url: string; text: string }[] = []) =>
  createVerifier({ judge: 'none', offline: true, keyring, sources });

/** The first hop of a chain, which read the sources itself. */
export async function research({ envelopes, sources }: ReturnType<typeof scene>): Promise<Emission> {
  const hop = await (await verifierOf(sources)).hop({ agent: 'researcher' });
  for (const envelope of envelopes) hop.add(envelope);
  return hop.send({ text: 'Write it up.' });
}

/** A parcel as it arrives: no object is shared with its sender. */
export const overTheWire = ({ messageId, taskId, text, data }: Parcel): Parcel =>
  JSON.parse(JSON.stringify({ messageId, taskId, text, data }));
