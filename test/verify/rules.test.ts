import { describe, expect, test } from 'vitest';
import { checkSubmission, createCapture, createPolicy, passes, verify } from '../../src/api/index.js';
import { tighten } from '../../src/verify/citation-request.js';
import { codesOf, envelope, NOW, portEnvelope, SOURCES, URL_PORT, URL_Q3 } from '../mill.js';

const run = (input, options = {}) =>
  verify(input, { sources: SOURCES, offline: true, judge: 'none', now: NOW, ...options });
const outcome = async (input, options = {}) => {
  const [claim] = (await run([input], options)).claims;
  return [claim.verdict, ...codesOf(claim)];
};
const withCapture = (changes) => ({ sources: [{ ...SOURCES[0], ...changes }] });
const resolving = (lookup) => ({ sources: { resolve: async () => lookup } });

test('an honest envelope gives the report of the contract', async () => {
  const report = await run(envelope({ confidence: 0.4 }));
  expect(report).toMatchObject({
    summary: { claims: 1, verified: 0, quoted: 1, unverified: 0, rejected: 0, flagged: 1 },
    claims: [
      {
        verdict: 'quoted',
        flagged: true,
        support: null,
        sources: [{ url: URL_Q3, quote: { match: 'exact', text: envelope().claim, start: 21, end: 62 } }],
        findings: [{ code: 'low_confidence', severity: 'warning', message: 'Confidence 0.4 is under 0.6.' }],
      },
    ],
  });
  expect([passes(report), passes(report, { strict: true })]).toEqual([true, false]);
});

describe('each rule', () => {
  test.each([
    [{ supporting_excerpt: 'Ore output rose 41% in the third quarter.' }, ['rejected', 'quote_altered']],
    [{ supporting_excerpt: 'Profits doubled across every quarry.' }, ['rejected', 'quote_not_found']],
    [{ supporting_excerpt: 'The mill is ... cleared to reopen.' }, ['unverified', 'quote_elided']],
    [{ retrieved_at: '2026-11-05T00:00:00Z' }, ['rejected', 'impossible_date']],
    [{ retrieved_at: '2026-11-03T12:00:00Z' }, ['quoted']],
    [{ retrieved_at: '2026-09-29T00:00:00Z' }, ['rejected', 'impossible_date']],
    [{ retrieved_at: '2026-10-01T00:00:00Z' }, ['quoted']],
    [{ publication_date: null }, ['quoted', 'undated']],
    [{ publication_date: '2026' }, ['quoted']],
    [{ publication_date: '2019-01-01' }, ['quoted', 'stale_publication', 'metadata_mismatch']],
    [{ publication_date: null, retrieved_at: '2026-01-01T00:00:00Z' }, ['quoted', 'undated', 'stale_retrieval']],
    [{ title: 'Annual safety audit' }, ['quoted', 'metadata_mismatch']],
    [{ title: 'Third Quarter Report | Mill Works' }, ['quoted']],
    [{ publisher: 'World Health Organization' }, ['quoted', 'metadata_mismatch']],
    [{ publisher: 'mill.example' }, ['quoted']],
    [{ source_type: 'model-generated' }, ['unverified', 'model_generated_only']],
    [{ url: 'https://elsewhere.example/' }, ['unverified', 'source_unavailable']],
    [{ url: `${URL_Q3}?utm_source=openai` }, ['quoted']],
    [{ url: 'file:///etc/hostname' }, ['unverified', 'source_unavailable']],
  ])('a source with %j gives %j', async (source, expected) =>
    expect(await outcome(envelope({}, source))).toEqual(expected),
  );

  test('an invented source was never retrieved, even beside a sound one', async () => {
    const sources = [...envelope().sources, ...envelope({}, { url: 'https://elsewhere.example/' }).sources];
    expect(await outcome(envelope({ sources }), { onlySources: true })).toEqual(['unverified', 'never_retrieved']);
    expect(await outcome(envelope({ sources }))).toEqual(['quoted', 'source_unavailable']);
  });

  test('one invented quote rejects a claim whose other source holds', async () => {
    const sources = [
      ...envelope().sources,
      ...portEnvelope({}, { supporting_excerpt: 'Ore doubled, said experts.' }).sources,
    ];
    expect(await outcome(envelope({ sources }))).toEqual(['rejected', 'quote_not_found']);
  });

  test('a paragraph is not one claim', async () => {
    expect(await outcome(envelope({ claim: 'Ore rose. The kiln burns wood.' }))).toEqual(['quoted', 'compound_claim']);
  });

  test.each([
    ['The quarter was dry.', ['unverified', 'capture_incomplete']],
    ['Ore output rose 14% in the third quarter', ['unverified', 'capture_incomplete']],
    ['It was dry. Ore output rose 14% in the third quarter. The m', ['quoted']],
  ])('a partial capture %j gives %j', async (text, expected) => {
    const cited = envelope({}, { supporting_excerpt: 'Ore output rose 14% in the third quarter' });
    expect(await outcome(cited, withCapture({ text, complete: false }))).toEqual(expected);
  });

  test('a live page may have changed only if it was retrieved over a day ago', async () => {
    const live = resolving({
      status: 'found',
      live: true,
      captures: [createCapture({ url: URL_Q3, text: 'Ore output rose 11% in the third quarter.' })],
    });
    expect(await outcome(envelope(), live)).toEqual(['rejected', 'quote_altered']);
    expect(await outcome(envelope({}, { retrieved_at: '2026-10-30T00:00:00Z' }), live)).toEqual([
      'unverified',
      'source_may_have_changed',
    ]);
  });

  test("a tool's summary is never evidence, whatever the envelope calls it", async () => {
    expect(
      await outcome(envelope({}, { source_type: 'primary' }), withCapture({ source_type: 'model-generated' })),
    ).toEqual(['rejected', 'source_promoted', 'model_generated_only']);
  });

  test.each(['hidden', 'navigation', 'comment'])('a quote from %s text is flagged', async (reason) => {
    const regions = [{ kind: 'outside_main', reason, start: 21, end: 62 }];
    const found = resolving({ status: 'found', live: false, captures: [createCapture({ ...SOURCES[0], regions })] });
    expect(await outcome(envelope(), found)).toEqual(['quoted', 'outside_main_text']);
  });

  test.each([{ distrusted_publishers: ['mill.example'] }, { interested_publishers: ['mill works'] }])(
    'the policy %j lists the publisher',
    async (policy) => {
      expect(await outcome(envelope(), { policy })).toEqual(['quoted', 'publisher_listed']);
    },
  );

  test('text that came with the claim proves nothing, unless the operator vouches for it', async () => {
    const submission = { claims: [{ envelope: envelope() }], carried: SOURCES };
    const options = {
      judge: null,
      now: NOW,
      resolver: { resolve: async () => ({ status: 'unavailable', reason: 'Offline.' }) },
    };
    expect(codesOf((await checkSubmission(submission, options)).report.claims[0])).toEqual(['capture_untrusted']);
    expect((await checkSubmission(submission, { ...options, trustCarried: true })).report.summary.quoted).toBe(1);
  });

  test('a quotation under two markers need stand in only one source', async () => {
    const answer = (quote, other) => `The report says "${quote}" [1][2]\n\n[1]: ${URL_Q3}\n[2]: ${other}\n`;
    const verdictOf = async (...args) => (await run(answer(...args))).claims[0].verdict;
    expect(await verdictOf('Ore output rose 14% in the third quarter', URL_PORT)).toBe('quoted');
    expect(await verdictOf('Ore output rose 41% in the third quarter', URL_PORT)).toBe('rejected');
    expect(await verdictOf('Ore output rose 41% in the third quarter', 'https://gone.example/')).toBe('unverified');
  });
});

test('every input claim has an entry, in order, malformed ones too', async () => {
  const report = await run([
    envelope({ confidence: 7 }),
    envelope(),
    envelope({ citation_contract_version: '9' }),
    5,
    envelope({ claim: '\ud800' }),
  ]);
  expect(report.claims.map((claim) => [claim.verdict, ...codesOf(claim)])).toEqual([
    ['rejected', 'invalid_envelope'],
    ['quoted'],
    ['rejected', 'unsupported_version'],
    ['unverified', 'invalid_claim'],
    ['rejected', 'invalid_envelope'],
  ]);
  expect(report.claims[0]).toMatchObject({ claim: envelope().claim, findings: [{ path: 'confidence' }] });
});

test('checking nothing never passes', async () => expect(passes(await run([]), { failOn: 'rejected' })).toBe(false));

describe('the policy', () => {
  test('sets the effect of a code', async () => {
    const low = envelope({ confidence: 0.1 });
    expect(await outcome(low, { policy: { effects: { low_confidence: 'rejected' } } })).toEqual([
      'rejected',
      'low_confidence',
    ]);
    expect(await outcome(low, { policy: { effects: { low_confidence: 'ignored' } } })).toEqual(['quoted']);
  });

  test('cannot turn a missing quote into a pass', async () => {
    const policy = { effects: { quote_not_found: 'ignored' } };
    expect(await outcome(envelope({}, { supporting_excerpt: 'Profits doubled.' }), { policy })).toEqual([
      'unverified',
      'quote_not_found',
    ]);
  });

  test('names a key that it does not know', () =>
    expect(() => createPolicy({ min_confidance: 1 })).toThrow(/min_confidance/));

  test('is tightened by a request, and never loosened', () => {
    const policy = createPolicy({ on_rejected: 'reject' });
    const loose = { min_confidence: 0.1, max_retrieval_age_days: 900, on_rejected: 'mark' };
    expect(tighten(policy, loose)).toMatchObject(policy);
    expect(tighten(policy, { min_confidence: 0.95, max_retrieval_age_days: 1 })).toMatchObject({
      min_confidence: 0.95,
      max_retrieval_age_days: 1,
    });
  });
});

describe('the text beside the envelopes', () => {
  const answer = async (text, options = {}) => {
    const report = await run(
      { artifactId: 'a', parts: [{ text }, { data: envelope() }, { data: portEnvelope() }] },
      options,
    );
    expect(report.claims.slice(0, 2).map(({ verdict }) => verdict)).toEqual(
      Array(2).fill(options.judge ? 'verified' : 'quoted'),
    );
    return report.claims.slice(2).map((claim) => [claim.verdict, ...codesOf(claim)]);
  };

  test('adds no claim where it repeats them', async () => {
    expect(
      await answer('**Ore output** rose 14% in the third quarter [1]. The port handled 300 ships in October.[2]'),
    ).toEqual([]);
  });

  test('fails where it says something else', async () => {
    expect(await answer('Ore output rose 41% in the third quarter. Whales sing at dawn in winter.')).toEqual([
      ['unverified', 'number_unmatched'],
      ['unverified', 'uncited'],
    ]);
  });

  test('fails where it links a true claim to an invented source', async () => {
    const text = 'Ore output rose 14% in the third quarter ([study](https://journal.example/ore)).';
    expect(await answer(text, { onlySources: true })).toEqual([['unverified', 'never_retrieved']]);
  });

  test('is judged again by the real model where it is reworded', async () => {
    const [honest, reversed] = await answer(
      'In October, 300 ships were handled by the port. Ore output fell 14% in the third quarter.',
      { judge: 'default' },
    );
    expect(honest).toEqual(['verified']);
    expect(reversed[0]).not.toBe('verified');
  });
});

test('a clipped quote cannot hide a "not" from the real model', async () => {
  const clipped = envelope({ claim: 'The mill is cleared to reopen.' }, { supporting_excerpt: 'cleared to reopen.' });
  expect(await outcome(clipped, { judge: 'default' })).toEqual(['rejected', 'contradicted']);
});

test('a judge that fails is an error, never a verdict', async () => {
  const judge = { id: 'broken', judge: () => Promise.reject(new Error('The model is gone.')) };
  await expect(run(envelope(), { judge })).rejects.toThrow('The model is gone.');
});

test("a relative link starts from the answer's file, and still reads only the operator's folders", async () => {
  const answer = 'It says "Dunlin is a launch for foot passengers" ([fleet](../examples/docs/fleet.md#dunlin)).';
  const verdictWith = async (sources) => (await run(answer, { file: 'docs/draft.md', sources })).claims[0].verdict;
  expect([await verdictWith('examples/docs'), await verdictWith('schema')]).toEqual(['quoted', 'unverified']);
});

test("in prose, a stop inside the quote marks ends the writer's sentence, and is no part of the quote", async () => {
  const report = await run(`The [report](${URL_Q3}) says that "Ore output rose 14% in the third."`);
  expect(report.claims[0].verdict).toBe('quoted');
});
