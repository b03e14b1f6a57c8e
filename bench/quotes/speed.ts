import { cite, createCapture, createVerifier, type Envelope, splitSentences } from 'citewire';
import { seeded } from './edits.js';

const WORDS =
  'ore mill kiln port rose fell the of in a quarter safety report tonnes shift board river output waste'.split(' ');

/** A source of about `size` characters from a small vocabulary, which is the hard case for an index. */
function sourceOf(size: number, seed: number) {
  const random = seeded(seed);
  const sentences: string[] = [];
  for (let length = 0; length < size; length += (sentences.at(-1) as string).length) {
    const words = Array.from({ length: 10 + random(14) }, () => WORDS[random(WORDS.length)]);
    sentences.push(`The mill’s ${words.join(' ')} ${random(1000)}.${random(6) === 0 ? '\n\n' : ' '}`);
  }
  return createCapture({
    url: `https://mill.example/${seed}`,
    text: sentences.join(''),
    publication_date: '2026-10-02',
  });
}

const FORMS = {
  exact: (excerpt: string) => excerpt,
  normalized: (excerpt: string) => excerpt.replace('’', "'"),
  altered: (excerpt: string) => excerpt.replace(/\d+/, '1001'),
};

function held(): number {
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

async function measure(sourceCount: number, size: number, claims: number, form: keyof typeof FORMS) {
  const random = seeded(7);
  const captures = Array.from({ length: sourceCount }, (_, seed) => sourceOf(size, seed));
  const envelopes = Array.from({ length: claims }, (): Envelope => {
    const capture = captures[random(sourceCount)] as (typeof captures)[number];
    const from = random(capture.text.length - 600);
    const span = splitSentences(capture.text, from, from + 600)[1] as { start: number; end: number };
    const envelope = cite({
      claim: capture.text.slice(span.start, span.end),
      passages: [{ capture, ...span }],
      confidence: 0.9,
    });
    for (const source of envelope.sources) source.supporting_excerpt = FORMS[form](source.supporting_excerpt);
    return envelope;
  });
  const input: unknown = JSON.parse(JSON.stringify(envelopes));
  const verifier = await createVerifier({ sources: captures, judge: 'none', offline: true });
  const before = held();
  const start = performance.now();
  const report = await verifier.verify(input);
  const seconds = (performance.now() - start) / 1000;
  const megabytes = Math.round((held() - before) / 2 ** 20);
  const matched = report.claims.filter(({ sources }) => sources[0]?.quote.match === form).length;
  if (matched < claims * 0.99) throw new Error(`Only ${matched} of ${claims} quotes came out ${form}.`);
  await verifier.close();
  return {
    sources: `${sourceCount} × ${size / 1000} kB`,
    claims,
    form,
    seconds: +seconds.toFixed(3),
    'a second': Math.round(claims / seconds),
    'MB kept': megabytes,
  };
}

/** Times `verify` without the judge, from first sight of the captures, so that folding and indexing them is counted. */
export async function measureSpeed(): Promise<void> {
  await measure(10, 30_000, 5000, 'normalized');
  const rows = [];
  for (const claims of [1000, 10_000, 100_000]) rows.push(await measure(20, 30_000, claims, 'exact'));
  rows.push(await measure(20, 30_000, 100_000, 'normalized'), await measure(20, 30_000, 10_000, 'altered'));
  for (const size of [1e6, 10e6, 50e6]) rows.push(await measure(1, size, 1000, 'normalized'));
  rows.push(await measure(1, 50e6, 100_000, 'exact'));
  console.table(rows);
}
