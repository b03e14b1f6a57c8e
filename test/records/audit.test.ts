import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { recordOf, sealBundle } from '../../src/custody/bundle.js';
import { vouchFor } from '../../src/custody/capture-part.js';
import { createCapture, sha256 } from '../../src/custody/digest.js';
import { openReceipt, signReceipt } from '../../src/custody/receipt.js';
import { auditBundle } from '../../src/verify/audit.js';
import { verdictsOf } from '../../src/verify/hop-receipt.js';
import { codesOf, envelope, keyringIn, NOW, portEnvelope, SOURCES, URL_Q3 } from '../mill.js';
import { agent, relay, research, trust, trusted, write } from './chains.js';

const bundleOf = ({ emission, signer }) => sealBundle(recordOf(emission), signer, NOW);
const verdicts = ({ report }) => report.claims.map((claim) => [claim.verdict, ...codesOf(claim)]);
const passed = ({ report }) => report.summary.verified + report.summary.quoted;

const branches = [
  await research([envelope({ confidence: 0.5 })]),
  await relay('editor', await research([portEnvelope()])),
];
const written = await write(branches);
const bundle = await bundleOf(written);

/** What a forger who holds a trusted key makes: an edited bundle under a good seal. */
async function resealed(edit, original = bundle) {
  const copy = structuredClone(original);
  await edit(copy);
  return auditBundle(await sealBundle(copy, written.signer), trust);
}

/** The last hop signs whatever its report now says. */
async function resign(copy) {
  const { body } = await openReceipt(copy.receipts.pop());
  copy.receipts.push((await signReceipt(written.signer, { ...body, verdicts: verdictsOf(copy.report) })).jws);
}

test('an honest bundle is intact, and gives the recorded verdicts and chain', async () => {
  const audit = await auditBundle(JSON.stringify(bundle, null, 2), trust);
  expect(audit).toMatchObject({ intact: true, trusted: true, problems: [] });
  expect(verdicts(audit)).toEqual([['quoted', 'low_confidence'], ['quoted']]);
  expect(audit.report.custody).toEqual(written.emission.report.custody);
});

test.each([
  ['bundle-1.json', ['quoted']],
  ['bundle-1-erased.json', ['unverified', 'source_unavailable']],
])('the frozen %s audits as of the time of its receipts', async (name, second) => {
  const audit = await auditBundle(readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8'), () => true);
  expect([audit.problems, verdicts(audit)]).toEqual([[], [['quoted', 'low_confidence'], second]]);
});

test('no claim passes on the word of a key that the auditor does not trust', async () => {
  const { signers } = await auditBundle(bundle, trust);
  expect(await auditBundle(bundle, () => false)).toMatchObject({ intact: true, trusted: false });
  const without = (name) =>
    auditBundle(bundle, (key) => !signers.find((each) => each.key === key).signed.includes(name));
  expect(passed(await without('writer'))).toBe(0);
  expect(passed(await without('researcher'))).toBe(0);
  expect(await without('editor')).toMatchObject({ trusted: false, report: { summary: { quoted: 2 } } });
  const bySomeoneElse = await auditBundle(await sealBundle(bundle, await (await keyringIn()).signer()), trust);
  expect([bySomeoneElse.trusted, passed(bySomeoneElse)]).toEqual([false, 0]);
});

test('changing, adding or removing any byte fails the audit, and no claim passes', async () => {
  const bytes = Buffer.from(JSON.stringify(bundle));
  const edits = fc.tuple(fc.nat(bytes.length - 1), fc.nat(1), fc.uint8Array({ maxLength: 1, min: 33, max: 126 }));
  await fc.assert(
    fc.property(fc.noBias(edits), async ([at, cut, added]) => {
      const text = Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + cut)]).toString();
      const audit = await auditBundle(text, trust).catch((error) => void expect(error.code).toBe('invalid_input'));
      // 0.50 for 0.5 is another spelling of what was signed.
      if (audit?.intact) expect(JSON.parse(text)).toEqual(bundle);
      else if (audit?.report) expect(passed(audit)).toBe(0);
    }),
    { numRuns: 1000 },
  );
});

test('removing, repeating or reordering receipts fails the audit', async () => {
  const { receipts } = bundle;
  const lists = fc.oneof(fc.shuffledSubarray(receipts), fc.array(fc.constantFrom(...receipts), { maxLength: 6 }));
  const [first, ...branch] = receipts.slice(0, -1);
  await fc.assert(
    fc.property(lists, async (list) => {
      fc.pre(list.join() !== receipts.join());
      expect((await auditBundle({ ...bundle, receipts: list }, trust)).intact).toBe(false);
      // Under a new seal, only the order between the two branches is free.
      const rest = list.filter((jws) => jws !== first);
      const isSound = list.length === 4 && list[3] === receipts[3] && rest.join() === [...branch, receipts[3]].join();
      expect((await resealed((copy) => Object.assign(copy, { receipts: list }))).intact).toBe(isSound);
    }),
    { numRuns: 150 },
  );
});

test('a name that stands twice is refused, since a reader would believe the first', async () => {
  const text = JSON.stringify(bundle).replace('"answer":', '"answer":"Ore fell.","answer":');
  await expect(auditBundle(text, trust)).rejects.toThrow(/same name twice/);
});

describe('under a new seal by a trusted key', () => {
  const source = (copy) => copy.report.claims[0].sources[0];
  test.each([
    ['another task', (copy) => Object.assign(copy, { task_id: 'other' }), 'answer', 0],
    ['another text', (copy) => Object.assign(copy, { answer: 'Ore fell.' }), 'answer', 0],
    ['no text, and no tombstone', (copy) => Object.assign(copy, { answer: null }), 'answer', 0],
    ['another policy', (copy) => Object.assign(copy.policy, { min_confidence: 0 }), 'verdict', 0],
    ['a raised verdict', (copy) => Object.assign(copy.report.claims[0], { verdict: 'verified' }), 'verdict', 1],
    ['a removed flag', (copy) => copy.report.claims[0].findings.pop(), 'verdict', 1],
    ['a removed claim', (copy) => copy.report.claims.pop(), 'verdict', 1],
    ['a removed envelope', (copy) => copy.envelopes.pop(), 'envelope', 1],
    ['an added envelope', (copy) => copy.envelopes.push(envelope({ claim: 'Ore fell.' })), 'envelope', 0],
    ['another publisher in the report', (copy) => Object.assign(source(copy), { publisher: 'Court' }), 'envelope', 1],
    [
      'another quote in the report',
      (copy) => Object.assign(source(copy).quote, { text: 'The quarter was dry.' }),
      'envelope',
      1,
    ],
    ['a quote said to be unchecked', (copy) => Object.assign(source(copy).quote, { match: 'unchecked' }), 'quote', 1],
    ['a removed capture', (copy) => copy.captures.shift(), 'quote', 1],
    ['an edited capture', (copy) => Object.assign(copy.captures[0], { text: 'Ore fell.' }), 'capture', 0],
    [
      'a capture edited with its digest',
      ({ captures: [part] }) => {
        part.text += ' More.';
        part.capture.sha256 = sha256(part.text);
      },
      'quote',
      1,
    ],
  ])('%s is found', async (_, edit, code, stillPassing) => {
    const audit = await resealed(edit);
    expect([audit.intact, audit.problems[0].code, passed(audit), audit.report.claims.length]).toEqual([
      false,
      code,
      stillPassing,
      2,
    ]);
  });

  test('a signed pass for a quote that is not in the capture is found', async () => {
    const invented = envelope({}, { supporting_excerpt: 'Ore output rose 41% in the third quarter.' });
    const honest = await bundleOf(await write(await research([invented, envelope()])));
    const audit = await resealed((copy) => {
      Object.assign(copy.report.claims[0], { verdict: 'quoted', findings: [] });
      source(copy).quote = { match: 'exact', text: invented.sources[0].supporting_excerpt, start: 0, end: 41 };
      return resign(copy);
    }, honest);
    expect([audit.intact, verdicts(audit)]).toEqual([false, [['rejected', 'quote_not_found'], ['quoted']]]);
  });
});

describe('a faulty hop', () => {
  const first = (sent, kind) => sent.data.findIndex(({ citewire }) => citewire === kind);
  const raise = (sent) => sent.data.with(0, { ...sent.data[0], confidence: 1 });
  const through = async (edit) => {
    const sent = await relay('editor', await research());
    return write(await relay('checker', { ...sent, data: edit(sent) }));
  };

  test.each([
    ['raises a confidence', raise],
    ['drops a claim', (sent) => sent.data.slice(1)],
    ['removes a receipt', (sent) => sent.data.toSpliced(first(sent, 'receipt'), 1)],
    ['breaks a receipt', (sent) => sent.data.with(-1, { citewire: 'receipt', jws: 'x' })],
    ['edits a capture', (sent) => sent.data.map((part) => (part.text ? { ...part, text: 'Ore fell.' } : part))],
  ])('that %s is named in a record that is intact', async (_, edit) => {
    const faulty = await through(edit);
    const audit = await auditBundle(await bundleOf(faulty), trust);
    expect(audit.problems).toEqual([]);
    expect(verdicts(audit)).toEqual(verdicts(faulty.emission));
    expect(audit.report.custody).toEqual(faulty.emission.report.custody);
    expect(audit.report.custody.hops.flatMap(({ faults }) => faults)).not.toEqual([]);
  });

  test('that the last hop covers for is named by the audit', async () => {
    const cover = (copy) => {
      Object.assign(copy.report.claims[0], { verdict: 'quoted', findings: [] });
      return resign(copy);
    };
    const audit = await resealed(cover, await bundleOf(await through(raise)));
    expect(audit.problems).toMatchObject([
      { code: 'chain', claim: 0, message: expect.stringMatching(/after editor raised/) },
    ]);
    expect(verdicts(audit)[0]).toEqual(['rejected', 'envelope_changed']);
  });
});

describe('an honest record is intact', () => {
  const filler = (word) => Array.from({ length: 9 }, (_, n) => `${word} ${n} is private.`).join(' ');
  const answer = async (options, envelopes, text, ...parcels) => {
    const hop = await agent('writer', options);
    for (const parcel of parcels) await hop.receive(parcel);
    for (const each of envelopes) hop.add(each);
    const sealed = await bundleOf({ emission: await hop.answer({ text }), signer: hop.signer });
    const audit = await auditBundle(JSON.stringify(sealed), trust);
    expect(audit.problems).toEqual([]);
    return { audit, sealed };
  };

  test('with only the passages of a private source, into which the offsets then point', async () => {
    const sources = [
      { url: URL_Q3, text: `${filler('Note')} Ore  output rose 14% in the\nthird quarter. ${filler('Memo')}` },
    ];
    const { audit, sealed } = await answer({ sources }, [envelope()], envelope().claim);
    expect(JSON.stringify(sealed)).not.toContain('Note 3');
    const { quote, capture } = audit.report.claims[0].sources[0];
    expect(sealed.captures.find((part) => part.capture.sha256 === capture).text.slice(quote.start, quote.end)).toBe(
      quote.text,
    );
    expect(passed(audit)).toBe(1);
  });

  test('with the text of a capture that went by reference, and not the reference', async () => {
    const publish = async () => ({ url: 'https://host.example/secret', expires_at: NOW.toISOString() });
    const sources = [{ url: URL_Q3, text: `${SOURCES[0].text} ${filler('Note').repeat(400)}` }];
    const { audit, sealed } = await answer({ sources, share: 'all', publish }, [envelope()], envelope().claim);
    expect([passed(audit), JSON.stringify(sealed).includes('secret')]).toEqual([1, false]);
  });

  test('with an answer that repeats a short source word for word', async () => {
    const { claim } = envelope();
    const sources = [{ url: URL_Q3, text: claim }];
    const echo = await (await agent('echo')).send({ text: claim });
    for (const [options, parcels] of [
      [{ sources }, []],
      [{ sources }, [echo]],
      [{}, [await research([envelope()], { sources })]],
    ])
      expect(passed((await answer(options, [envelope()], claim, ...parcels)).audit)).toBe(1);
  });

  test('with a capture that only a voucher signs', async () => {
    const part = await vouchFor(createCapture(SOURCES[0]), await (await keyringIn(trusted)).signer(), NOW);
    const { audit } = await answer({}, [], envelope().claim, { text: '', data: [envelope(), part] });
    expect([passed(audit), audit.signers.at(-1).signed]).toEqual([1, ['capture']]);
  });

  test('with a judge, a reworded sentence and a link with no quote', async () => {
    const judge = {
      id: 'agreeable',
      judge: async ({ evidence }) => ({
        support: { label: 'supported', score: 0.9 },
        observations: [],
        passages: evidence.map(({ span }) => [span ?? { start: 0, end: 38 }]),
      }),
    };
    const text = `Ore output was up 14% in the third quarter.\n\nThe harbour saw 300 ships ([news](${SOURCES[1].url})).`;
    const { audit } = await answer({ sources: SOURCES, judge }, [envelope()], text);
    expect(audit.report.claims.map(({ verdict, sources }) => [verdict, sources[0].quote.match])).toEqual([
      ['verified', 'exact'],
      ['verified', 'exact'],
      ['verified', 'located'],
    ]);
  });

  test('with malformed envelopes and half of a surrogate pair', async () => {
    const data = [{ claim: 'Bare.', sources: [] }, envelope({ claim: 'Cut \ud83d' }), envelope({ citewire: 'report' })];
    const { audit } = await answer({ sources: SOURCES }, [], `${envelope().claim} \\ud83d \ud83d`, { text: '', data });
    expect(audit.report.summary).toMatchObject({ rejected: 2 });
  });
});
