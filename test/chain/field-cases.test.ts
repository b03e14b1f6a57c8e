import { Message } from '@a2a-js/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { envelopesOf, handOff, parcelOf, partsOf } from '../../src/api/a2a.js';
import { passes } from '../../src/api/index.js';
import { toMarkdown } from '../../src/formats/index.js';
import { connect } from '../../src/host/index.js';
import { blamed, gatewayFor, verifierWith } from '../gateway/set-up.js';
import { stockAgent } from '../gateway/stock-agent.js';
import { codesOf, envelope, SOURCES, URL_PORT, URL_Q3 } from '../mill.js';

const GO = [{ text: 'Go.' }];

/** Has a researcher's signed answer come back through a stock agent that does `relay` to its wire parts. */
async function relayed(relay) {
  const researcher = await (await verifierWith({ sources: SOURCES })).hop({ agent: 'researcher' });
  researcher.add(envelope() as never);
  const parts = partsOf(await researcher.answer({ text: envelope().claim }));
  const metadata = { note: 'bridges drop this' };
  const message = { ...Message.fromJSON({}), parts: parts.map((part) => ({ ...part, metadata })) };
  const wire = (Message.toJSON(message) as { parts: object[] }).parts;
  const agent = await stockAgent((turn) => turn.answer(relay(wire)));
  onTestFinished(agent.close);
  const verifier = await verifierWith();
  const task = await handOff(await verifier.hop({ agent: 'reader' }), await connect(agent.url), { text: 'Go.' });
  return verifier.verify(task);
}

test('a bridge that deletes all metadata and media types loses nothing', async () => {
  const report = await relayed((parts) => parts.map(({ text, data }) => ({ text, data })));
  expect([report.claims.map(({ verdict }) => verdict), blamed(report)]).toEqual([['quoted'], []]);
});

test('a bridge that keeps only text never gives "0 problems"', async () => {
  const report = await relayed((parts) => parts.filter(({ text }) => text));
  expect([passes(report), report.claims.map(codesOf)]).toEqual([false, [['uncited']]]);
});

test("a parent that forwards only the string is placed by the researcher's receipt", async () => {
  const report = await relayed((parts) => parts.filter(({ text, data }) => text || data.citewire === 'receipt'));
  expect(report.claims.map(codesOf)).toEqual([['claim_dropped', 'uncited']]);
  expect(blamed(report)).toEqual([['an unsigned hop after researcher', 'claim_dropped']]);
});

test('markers with no list dangle', async () => {
  const gateway = await gatewayFor((turn) => turn.answer([{ text: 'Ore rose 14%.[1][2]' }]));
  const report = await (await verifierWith()).verify(await gateway.send(GO));
  expect(codesOf(report.claims[0]).filter((code) => code === 'dangling_marker')).toHaveLength(2);
});

test('two answers that each number from [1] are merged, and each claim keeps its own source', async () => {
  const hop = await (await verifierWith()).hop({ agent: 'manager' });
  for (const [words, url] of [
    ['Ore output rose 14% in the third quarter', URL_Q3],
    ['The port handled 300 ships in October', URL_PORT],
  ]) {
    const text = `It says "${words}".[1]\n\n[1] ${url}`;
    const task = await (await gatewayFor((turn) => turn.answer([{ text }]))).send(GO);
    expect(envelopesOf(task)).toHaveLength(1);
    await hop.receive(parcelOf(task));
  }
  const report = await hop.check();
  expect(report.claims.map(({ verdict, sources }) => [verdict, sources[0]?.url])).toEqual([
    ['quoted', URL_Q3],
    ['quoted', URL_PORT],
  ]);
  expect(blamed(report)).toEqual([]);
  expect(toMarkdown(report)).toMatch(/third quarter.*\[\^?1\].*October.*\[\^?2\].*mill\.example.*port\.example/s);
});
