import { Task } from '@a2a-js/sdk';
import { describe, expect, test } from 'vitest';
import { dataPart, envelopesOf, handOff, parcelOf, reportOf } from '../../src/api/a2a.js';
import { envelopesIn } from '../../src/custody/envelopes-in.js';
import { envelope, portEnvelope, SOURCES } from '../mill.js';
import { blamed, GO, gatewayFor, invented, outcomes, stateOf, verifierWith } from './set-up.js';

const REFUTED = ['rejected', 'quote_not_found'];

const WRAPPERS = {
  'a list in an object': (each) => ({ order: 7, citations: [each] }),
  'a member of an object': (each) => ({ result: { evidence: each } }),
  'a list in a list': (each) => [[each]],
  'a versioned object': (each) => ({ citation_contract_version: '1.0', envelopes: [each] }),
};

const ENDINGS = {
  'an artifact': (turn, parts) => turn.answer(parts),
  'a reply': (turn, parts) => turn.reply(parts),
  'the last status': (turn, parts) => [turn.open(), turn.status('COMPLETED', parts)],
  'the status beside an artifact': (turn, parts) => [turn.open(), turn.chunk(GO), turn.status('COMPLETED', parts)],
  'a pause': (turn, parts) => [turn.open(), turn.status('INPUT_REQUIRED', parts)],
};

describe.each(Object.entries(WRAPPERS))('an envelope in %s', (_, wrap) => {
  test.each(Object.keys(ENDINGS))('of %s is checked, and its wrapper is kept', async (ending) => {
    const reply = await (await gatewayFor((turn) => ENDINGS[ending](turn, [{ data: wrap(invented) }]))).send(GO);
    expect(outcomes(reportOf(reply)).filter(([verdict]) => verdict === 'rejected')).toEqual([REFUTED]);
    expect(envelopesOf(reply)).toEqual([invented]);
    expect(JSON.stringify(reply)).toContain(JSON.stringify([wrap(invented)].flat()[0]));
  });

  test('of a request is refused by policy before the upstream sees it', async () => {
    let calls = 0;
    const { send } = await gatewayFor(() => calls++, { verifier: { policy: { on_rejected: 'reject' } } });
    expect([stateOf(await send([...GO, { data: wrap(invented) }])), calls]).toEqual(['REJECTED', 0]);
  });

  test('counts once for the next hop and for verify, and nobody is blamed', async () => {
    const { client } = await gatewayFor((turn) => turn.answer([{ data: wrap(envelope()) }, { data: portEnvelope() }]));
    const verifier = await verifierWith();
    const hop = await verifier.hop({ agent: 'reader' });
    const task = await handOff(hop, client, { text: 'Go.' });
    for (const report of [reportOf(task), await hop.check(), await verifier.verify(Task.toJSON(task))]) {
      expect(outcomes(report)).toEqual([['quoted'], ['quoted']]);
    }
  });
});

test.each([
  ['passes it on', envelope(), []],
  ['promotes its source', envelope({}, { source_type: 'primary' }), [['stock-agent', 'source_promoted']]],
])('an upstream that wraps what it was sent, and %s, is judged for that', async (_, back, faults) => {
  const { send } = await gatewayFor((turn) => turn.answer([{ data: { citations: [back] } }]));
  const task = await send([...GO, { data: envelope({}, { source_type: 'secondary' }) }]);
  expect([blamed(reportOf(task)), envelopesOf(task)]).toEqual([faults, [back]]);
});

test("an agent's own wrapped envelope is checked and attached to its answer", async () => {
  const hop = await (await verifierWith({ sources: SOURCES })).hop({ agent: 'writer' });
  const { report, data } = await hop.answer({ text: '', parts: [dataPart({ citations: [invented] })] });
  expect([outcomes(report), data[0]]).toEqual([[REFUTED], invented]);
});

test('data that only resembles an envelope is left alone, however it is built', () => {
  const loop = { list: [envelope()] };
  loop.list.push(loop);
  let deep = envelope();
  for (let level = 0; level < 100_000; level++) deep = [deep];
  const others = [
    { policy: { claim: 'Hail damage', sources: ['adjuster'] } },
    { properties: { citation_contract_version: { const: '1.0' }, claim: { type: 'string' } } },
    { citewire: 'report', earlier: invented },
  ];
  expect([others, [loop], [deep]].map(envelopesIn)).toEqual([[], [envelope()], [envelope()]]);
  expect(parcelOf({ artifactId: 'a', parts: others.map(dataPart) }).data).toEqual(others);
});
