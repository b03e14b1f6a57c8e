import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createVerifier } from '../../src/api/index.js';
import { looksLikeEnvelope } from '../../src/contract/recognise.js';
import { envelopeId, sha256 } from '../../src/custody/digest.js';
import { fingerprintOf } from '../../src/custody/fingerprint.js';
import { openReceipt, signReceipt } from '../../src/custody/receipt.js';
import { trustOf } from '../../src/custody/trust.js';
import { codesOf, envelope, keyringIn, NOW, portEnvelope, SOURCES, URL_Q3 } from '../mill.js';

const trusted = new Set();

/** An agent with a key of its own, that can read only the sources it is given. */
async function agent(name, options = {}) {
  const keyring = options.keyring ?? (await keyringIn(trusted));
  const verifier = await createVerifier({ offline: true, judge: 'none', keyring, ...options });
  return Object.assign(await verifier.hop({ agent: name, now: NOW }), { signer: await keyring.signer() });
}

async function research(envelopes = [envelope({ confidence: 0.5 }), portEnvelope()], options = {}) {
  const hop = await agent('researcher', { sources: SOURCES, ...options });
  for (const each of envelopes) hop.add(each);
  return hop.send({ text: 'Write it up.' });
}

async function relay(name, parcel, options = {}) {
  const hop = await agent(name, options);
  await hop.receive(parcel);
  return { hop, sent: await hop.send({ text: 'Next.' }) };
}

async function write(...parcels) {
  const hop = await agent('writer');
  for (const parcel of parcels) await hop.receive(parcel);
  return hop.answer({ text: hop.envelopes.map(({ claim }) => claim).join('\n\n') });
}

const blamed = ({ claims }) =>
  claims.flatMap(({ findings }) => findings.flatMap(({ hop_id, hop, code }) => (hop_id ? [[hop, code]] : [])));
const editFirst = (parcel, edit) => ({
  ...parcel,
  data: parcel.data.flatMap((each, at) => (at === 0 ? edit(structuredClone(each)) : each)),
});
const withSource = (changes) => (each) => ({ ...each, sources: [{ ...each.sources[0], ...changes }] });

const TAMPERINGS = [
  ['drops a claim', () => [], 'claim_dropped', /dropped/],
  ['changes a claim', (each) => ({ ...each, claim: 'Ore output soared.' }), 'envelope_changed', /the claim/],
  ['changes an excerpt', withSource({ supporting_excerpt: 'The kiln burns wood.' }), 'envelope_changed', /excerpt/],
  ['changes a URL', withSource({ url: 'https://journal.example/' }), 'envelope_changed', /URL/],
  ['changes a date', withSource({ publication_date: '2026-10-03' }), 'envelope_changed', /date/],
  ['changes a publisher', withSource({ publisher: 'Mill' }), 'envelope_changed', /a field/],
  [
    'raises a confidence',
    (each) => ({ ...each, confidence: 0.99 }),
    'envelope_changed',
    /raised the confidence from 0.5 to 0.99/,
  ],
  ['promotes a source', withSource({ source_type: 'primary' }), 'source_promoted', /secondary to primary/],
  [
    'promotes a copy of a source',
    (each) => [each, withSource({ source_type: 'primary' })({ ...each, claim: 'Ore rose.' })],
    'source_promoted',
    /primary/,
  ],
];

/** What a dishonest agent with a key would send: other envelopes, under a receipt that admits it or not. */
async function resign({ hop, sent }, edit, rewrite = (body) => body) {
  const data = editFirst(sent, edit).data.slice(0, -1);
  const { body } = await openReceipt(sent.data.at(-1).jws);
  const envelopes = data.filter(looksLikeEnvelope);
  const flagsOf = (id) => body.emitted.find((each) => each.envelope === id)?.flags ?? [];
  const forged = {
    ...body,
    emitted: envelopes.map(envelopeId).map((id) => ({ envelope: id, flags: flagsOf(id) })),
    fingerprints: {
      ...body.fingerprints,
      ...Object.fromEntries(envelopes.map((each) => [envelopeId(each), fingerprintOf(each)])),
    },
  };
  return {
    ...sent,
    data: [...data, { citewire: 'receipt', jws: (await signReceipt(hop.signer, rewrite(forged))).jws }],
  };
}

test('an honest chain raises no custody finding, and the last hop needs no source of its own', async () => {
  const { report } = await write((await relay('editor', await research())).sent);
  expect(report.claims.map((claim) => [claim.verdict, ...codesOf(claim)])).toEqual([
    ['quoted', 'low_confidence'],
    ['quoted'],
  ]);
  expect(report.custody.hops.map(({ agent, signed, trusted, faults }) => [agent, signed, trusted, faults])).toEqual([
    ['researcher', true, true, []],
    ['editor', true, true, []],
    ['writer', true, true, []],
  ]);
});

describe.each(TAMPERINGS)('a hop that %s', (_, edit, code, message) => {
  test('is named if it signs, however far back it stands', async () => {
    const forged = await resign(await relay('editor', await research()), edit);
    const { report } = await write((await relay('checker', forged)).sent);
    expect(blamed(report)).toEqual([['editor', code]]);
    expect(report.claims.flatMap(({ findings }) => findings).find(({ hop_id }) => hop_id).message).toMatch(message);
  });

  test('is placed in the chain if it does not', async () => {
    const tampered = editFirst((await relay('editor', await research())).sent, edit);
    // By the hop that it sends to, and by every later one.
    const { sent } = await relay('checker', tampered);
    for (const { report } of [sent, await write(sent)])
      expect(blamed(report)).toEqual([['an unsigned hop after editor', code]]);
  });
});

test('a hop that removes a flag is named, and a laxer policy is not', async () => {
  const lax = await relay('editor', await research(), {
    policy: { min_confidence: 0.1, effects: { low_confidence: 'ignored' } },
  });
  expect(blamed((await write(lax.sent)).report)).toEqual([]);
  const forged = await resign(
    lax,
    (each) => each,
    (body) => ({ ...body, emitted: body.emitted.map((each) => ({ ...each, flags: [] })) }),
  );
  expect(blamed((await write(forged)).report)).toEqual([['editor', 'envelope_changed']]);
});

test('a plain agent in the middle is an unsigned hop, and no fault', async () => {
  const { report } = await write({ ...(await research()), messageId: 'its-own', text: 'Its own words.' });
  expect(report.summary.quoted).toBe(2);
  expect(report.custody.hops.map(({ signed }) => signed)).toEqual([true, false, true]);
  expect(blamed(report)).toEqual([]);
});

test("a parent that forwards only the string is named by the researcher's receipt", async () => {
  const sent = await research([envelope()]);
  const hop = await agent('reader');
  await hop.receive(
    { text: envelope().claim, data: sent.data.filter(({ citewire }) => citewire === 'receipt') },
    { from: 'parent' },
  );
  const { report } = await hop.answer({ text: envelope().claim });
  expect(report.claims.map(codesOf)).toEqual([['claim_dropped', 'uncited']]);
  expect(blamed(report)).toEqual([['parent', 'claim_dropped']]);
});

test('an answer that lost what was sent to it is laid at its door, and the claims are kept', async () => {
  const hop = await agent('manager', { sources: SOURCES });
  hop.add(envelope());
  await hop.receive(
    { taskId: 't', text: 'Done.', data: [] },
    { from: 'bridge', inReplyTo: await hop.send({ text: 'Go.' }) },
  );
  const { report, text } = await hop.answer({ text: '' });
  expect(blamed(report)).toEqual([['bridge', 'claim_dropped']]);
  expect(text).toMatch(/^Ore output rose 14% in the third quarter\. \[unverified: claim dropped/);
});

test('work fans out and merges, with a declared rewording and a claim left out', async () => {
  const manager = await agent('manager');
  await manager.receive(await research());
  for (const [name, part] of [
    ['left', manager.envelopes[0]],
    ['right', manager.envelopes[1]],
  ]) {
    const sent = await manager.send({ text: 'Go.', envelopes: [part] });
    const worker = await agent(name);
    await worker.receive(sent);
    if (name === 'left') worker.revise(worker.envelopes[0], { claim: 'Ore output was up 14%.' });
    else worker.unused(worker.envelopes[0]);
    await manager.receive(await worker.answer({ text: '' }), { inReplyTo: sent });
  }
  const { report } = await write(await manager.send({ text: 'Write.' }));
  expect(blamed(report)).toEqual([]);
  expect(report.claims.map(({ claim }) => claim).sort()).toEqual(['Ore output was up 14%.', portEnvelope().claim]);
  expect(report.custody.hops.find(({ agent }) => agent === 'left').declared).toMatchObject([{ action: 'revised' }]);
  expect(report.custody.hops.at(-2).parents).toHaveLength(3);
});

test.each([
  [{ confidence: 1 }, 'envelope_changed'],
  [withSource({ source_type: 'primary' })(envelope({ confidence: 0.5 })), 'source_promoted'],
])('declaring a revision does not excuse %j', async (changes, code) => {
  const hop = await agent('editor');
  await hop.receive(await research());
  hop.revise(hop.envelopes[0], changes);
  expect(blamed((await write(await hop.send({ text: '' }))).report)).toEqual([['editor', code]]);
});

test("an agent's own answer, cited by the next, stays model-generated", async () => {
  const hop = await agent('reader');
  await hop.receive({ taskId: 't1', text: envelope().claim, data: [] });
  hop.add(envelope({}, { url: 'a2a:task/t1', source_type: 'primary' }));
  expect(codesOf((await hop.check()).claims[0])).toEqual(['source_promoted', 'model_generated_only']);
});

describe('signatures', () => {
  test('a capture that no trusted key signed proves nothing', async () => {
    const { report } = await write(await research([envelope()], { keyring: await keyringIn() }));
    expect(report.claims.map(codesOf)).toEqual([['capture_untrusted']]);
    expect(report.custody.hops[0].trusted).toBe(false);
  });

  test('a trusted hop does not vouch for what it only forwards', async () => {
    const stranger = await keyringIn();
    const trusting = { ...(await keyringIn(trusted)), trust: async () => () => true };
    const { sent } = await relay('editor', await research([envelope()], { keyring: stranger }), { keyring: trusting });
    expect(sent.report.summary.quoted).toBe(1);
    expect((await write(sent)).report.claims.map(codesOf)).toEqual([['capture_untrusted']]);
  });

  test('a change to any character of a receipt or a captured text is caught', async () => {
    const { sent } = await relay('editor', await research([envelope()]));
    const places = sent.data.flatMap((part, at) => (part.jws ? [[at, 'jws']] : part.text ? [[at, 'text']] : []));
    await fc.assert(
      fc.property(
        fc.constantFrom(...places),
        fc.nat(),
        fc.constantFrom(...'AB_0.='),
        async ([at, field], offset, char) => {
          const value = sent.data[at][field];
          const index = value.length - 1 - (offset % value.length);
          fc.pre(value[index] !== char);
          const data = sent.data.with(at, {
            ...sent.data[at],
            [field]: value.slice(0, index) + char + value.slice(index + 1),
          });
          expect(blamed((await write({ ...sent, data })).report).map(([, code]) => code)).toEqual(['bad_signature']);
        },
      ),
      { numRuns: 60 },
    );
  });

  test('the hop that removed an earlier receipt is the one named, by every later hop', async () => {
    const { sent } = await relay('editor', await research([envelope()]));
    const first = sent.data.findIndex(({ citewire }) => citewire === 'receipt');
    const { report } = await write((await relay('checker', { ...sent, data: sent.data.toSpliced(first, 1) })).sent);
    expect(blamed(report)).toEqual([['an unsigned hop after editor', 'bad_signature']]);
  });

  test('a receipt covers its own answer and no other', async () => {
    const answer = await write(await research([envelope()]));
    expect(blamed((await write({ ...answer, text: 'Ore fell.' })).report)).toEqual([
      ['an unsigned hop after writer', 'bad_signature'],
    ]);
    const replayed = await write({ ...answer, taskId: 'another' });
    expect(replayed.report.custody.hops.map(({ signed }) => signed)).toEqual([true, true, false, true]);
  });

  test('trust has a beginning, an end and a revocation', () => {
    const trust = trustOf([
      { key: 'a', valid_from: '2026-01-01T00:00:00Z', valid_until: '2026-06-01T00:00:00Z' },
      { key: 'b' },
      { key: 'b', revoked_at: '2026-03-01T00:00:00Z' },
    ]);
    const times = ['2025-12-31', '2026-02-01', '2026-04-01', '2026-07-01'];
    expect(['a', 'b', 'c'].map((key) => times.map((day) => Number(trust(key, `${day}T00:00:00Z`))).join(''))).toEqual([
      '0110',
      '1100',
      '0000',
    ]);
  });
});

describe('what travels', () => {
  const filler = Array.from({ length: 9 }, (_, n) => `Note ${n} is private.`).join(' ');
  const source = {
    ...SOURCES[0],
    text: `# Output\n\n${filler} ${SOURCES[0].text} ${filler}`,
    call: { tool: 'fetch', arguments: { token: 'hunter2' } },
  };

  test('of a private source, only the passage with its heading and neighbours, and never the call', async () => {
    const sent = await research([envelope()], { sources: [source] });
    expect(sent.data.filter(({ citewire }) => citewire === 'capture').map(({ text }) => text)).toEqual([
      `\nOutput\n\nNote 8 is private. ${SOURCES[0].text}\n`,
    ]);
    expect(JSON.stringify(sent.data)).not.toMatch(/hunter2|Note 5/);
    expect((await write(sent)).report.summary.quoted).toBe(1);
  });

  test('many passages of one source each serve their own claim, and no quote bridges two of them', async () => {
    const facts = Array.from({ length: 40 }, (_, n) => `Shaft ${n} gave ore.`);
    const claims = facts.map((claim) => envelope({ claim }, { supporting_excerpt: claim }));
    const sent = await research(claims, { sources: [{ url: URL_Q3, text: facts.join(` ${filler} `) }] });
    const hop = await agent('writer');
    await hop.receive(sent);
    hop.add(envelope({}, { supporting_excerpt: 'Note 1 is private. Note 7 is private.' }));
    expect((await hop.check()).summary).toMatchObject({ quoted: 40, unverified: 1 });
  });

  test('a receipt holds no content', async () => {
    const { body } = await openReceipt((await research()).data.at(-1).jws);
    expect(JSON.stringify(body)).not.toMatch(/Ore|mill\.example|Write it up/);
  });

  test('a large capture goes by reference, and the text behind it must be the one signed', async () => {
    const text = `${SOURCES[0].text} ${filler.repeat(400)}`;
    const publish = async () => ({ url: 'https://host.example/e/1', expires_at: NOW.toISOString() });
    const sent = await research([envelope()], { sources: [{ url: URL_Q3, text }], share: 'all', publish });
    expect(JSON.stringify(sent.data).length).toBeLessThan(10_000);
    for (const [served, offset] of [
      [text, 21],
      [` ${text}`, 22],
      [undefined, 22],
    ]) {
      const { sent: checked } = await relay('editor', sent, {
        fetchReference: async () => served ?? Promise.reject(new Error('Expired.')),
      });
      const [{ verdict, sources }] = checked.report.claims;
      expect([verdict, sources[0].quote.start, sources[0].capture === sha256(text)]).toEqual([
        'quoted',
        offset,
        served === text,
      ]);
    }
  });

  test('the chain grows linearly with its hops', async () => {
    let parcel = await research();
    const sizes = [];
    for (let hop = 0; hop < 12; hop++) {
      parcel = (await relay('relay', parcel)).sent;
      sizes.push(JSON.stringify(parcel.data).length);
    }
    expect(sizes[11] - sizes[10]).toBeLessThanOrEqual((sizes[2] - sizes[1]) * 1.01);
  });
});

test('an answer signed as a source is model output, and a source that an answer repeats whole is not', async () => {
  const sources = [{ url: URL_Q3, text: envelope().claim }];
  const verdictAfter = async (...earlier) => {
    const hop = await agent('researcher', { sources });
    for (const parcel of earlier) await hop.receive(parcel);
    hop.add(envelope());
    return (await write(await hop.answer({ text: envelope().claim }))).report.claims[0].verdict;
  };
  const madeUp = await (await agent('model')).send({ text: envelope().claim });
  expect([await verdictAfter(), await verdictAfter(madeUp)]).toEqual(['quoted', 'rejected']);
});
