import { describe, expect, test } from 'vitest';
import { envelopesOf, handOff, parcelOf, reportOf } from '../../src/api/a2a.js';
import { envelope, portEnvelope, SOURCES, URL_PORT, URL_Q3 } from '../mill.js';
import { blamed, GO, gatewayFor, invented, outcomes, stateOf, verifierWith } from './set-up.js';

describe('an invented quote', () => {
  const parts = [{ text: invented.claim }, { data: invented }];
  const strict = { verifier: { policy: { on_rejected: 'reject' } } };

  test('is marked in the answer, whatever the upstream reports of itself', async () => {
    const boast = { citewire: 'report', report: { claims: [{ verdict: 'verified' }] } };
    const task = await (await gatewayFor((turn) => turn.answer([...parts, { data: boast }]))).send(GO);
    expect([stateOf(task), outcomes(reportOf(task))]).toEqual(['COMPLETED', [['rejected', 'quote_not_found']]]);
    expect(parcelOf(task).text).toMatch(/^The kiln was sold\. \[rejected/);
    expect(JSON.stringify(task)).not.toContain('"verdict":"verified"');
  });

  test.each(['answer', 'reply'])('in an %s rejects the task, by policy', async (how) => {
    const task = await (await gatewayFor((turn) => turn[how](parts), strict)).send(GO);
    expect([stateOf(task), envelopesOf(task)]).toEqual(['REJECTED', [invented]]);
  });

  test.each([
    ['by policy', strict, []],
    ['at the wish of the caller', {}, [{ data: { citation_contract_version: '1.0', on_rejected: 'reject' } }]],
  ])('in a request never reaches the upstream, %s', async (_, options, wish) => {
    let calls = 0;
    const task = await (await gatewayFor(() => calls++, options)).send([...parts, ...wish]);
    expect([stateOf(task), calls]).toEqual(['REJECTED', 0]);
  });

  test('in a request otherwise reaches it with its verdict, and with the citation request', async () => {
    let seen;
    const wish = { citation_contract_version: '1.0', min_confidence: 0.7 };
    const { send } = await gatewayFor((turn) => {
      seen = turn.request.userMessage;
      turn.answer(turn.parts);
    });
    await send([...parts, { data: wish }]);
    expect(outcomes(reportOf(seen))).toEqual([['rejected', 'quote_not_found']]);
    expect(parcelOf(seen).data).toContainEqual(wish);
  });
});

test('a malformed envelope from the upstream is rejected, and not lost', async () => {
  const broken = envelope({ confidence: 'high' });
  const task = await (await gatewayFor((turn) => turn.answer([{ data: [broken, portEnvelope()] }]))).send(GO);
  expect(envelopesOf(task)).toEqual([broken, portEnvelope()]);
  expect(outcomes(reportOf(task))).toEqual([['rejected', 'invalid_envelope'], ['quoted']]);
});

test("the answer's text is checked against its envelopes", async () => {
  const parts = [{ text: 'Ore output rose 41% in the third quarter.' }, { data: envelope() }];
  const task = await (await gatewayFor((turn) => turn.answer(parts))).send(GO);
  expect(outcomes(reportOf(task))).toEqual([['quoted'], ['unverified', 'number_unmatched']]);
});

describe('an upstream that writes Markdown', () => {
  test('gets envelopes for what the judge finds, and a receiver needs no source of its own', async () => {
    const text = [
      `Ore output went up by 14% in the third quarter ([report](${URL_Q3}?utm_source=x)).`,
      `The port handled 900 ships in October ([news](${URL_PORT})).`,
    ].join(' ');
    const { client } = await gatewayFor((turn) => turn.answer([{ text }]), { verifier: { judge: 'default' } });
    const hop = await (await verifierWith()).hop({ agent: 'reader' });
    const task = await handOff(hop, client, { text: 'Go.' });
    expect(envelopesOf(task)).toMatchObject([
      {
        claim: 'Ore output went up by 14% in the third quarter.',
        sources: [{ url: `${URL_Q3}?utm_source=x`, publisher: 'Mill Works', publication_date: '2026-10-02' }],
      },
    ]);
    expect(SOURCES[0]?.text).toContain(envelopesOf(task)[0]?.sources[0]?.supporting_excerpt);
    expect(reportOf(task)?.claims.map(({ verdict }) => verdict === 'verified')).toEqual([true, false]);
    expect(outcomes(await hop.check())).toEqual([['quoted']]);
  });

  test('gets them for a relative link, under the URL of the file, and none for a source that has no URL', async () => {
    const text =
      'It says "Islanders founded the cooperative in 1974" ([report](annual-report.md)).\n\nIt says "the kiln burns only dry wood" ([notes](notes-7)).';
    const verifier = {
      sources: ['examples/docs', { url: 'notes-7', text: 'In winter the kiln burns only dry wood.' }],
    };
    const task = await (await gatewayFor((turn) => turn.answer([{ text }]), { verifier })).send(GO);
    expect(envelopesOf(task)).toMatchObject([
      { sources: [{ url: expect.stringMatching(/^file:.*annual-report.md$/) }] },
    ]);
    expect(new Set(reportOf(task)?.claims.map(({ verdict }) => verdict))).toEqual(new Set(['quoted']));
  });

  test('with no judge, gets them only for quotations, and flagged', async () => {
    const text = `The report says "Ore output rose 14% in the third quarter" ([report](${URL_Q3})).\n\nFees stayed the same ([news](${URL_PORT})).`;
    const task = await (await gatewayFor((turn) => turn.answer([{ text }]))).send(GO);
    expect(envelopesOf(task)).toHaveLength(1);
    expect(outcomes(reportOf(task))).toEqual([
      ['quoted', 'low_confidence'],
      ['unverified', 'not_judged'],
    ]);
  });
});

describe('an upstream that answers envelopes with text alone', () => {
  const work = (turn) => turn.answer([{ text: envelope().claim }]);
  const request = [...GO, { data: envelope() }];

  test('is named, and the claim is kept', async () => {
    const task = await (await gatewayFor(work)).send(request);
    expect([blamed(reportOf(task)), envelopesOf(task)]).toEqual([[['stock-agent', 'claim_dropped']], [envelope()]]);
  });

  test('is not, if the operator says that it writes only text', async () => {
    const task = await (await gatewayFor(work, { gateway: { textOnly: true } })).send(request);
    expect([outcomes(reportOf(task)), envelopesOf(task)]).toEqual([[['quoted']], [envelope()]]);
  });
});
