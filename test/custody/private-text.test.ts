import { expect, test } from 'vitest';
import { exportBundle } from '../../src/api/index.js';
import { codesOf, envelope, URL_Q3 } from '../mill.js';
import { agent, research, write } from '../records/chains.js';

const lines = (from, line) => Array.from({ length: 40 }, (_, n) => line(`secret${from + n}`));
const prose = lines(0, (secret) => `Note ${secret} is private.`).join(' ');
const secretsIn = (value) => [...new Set(JSON.stringify(value).match(/secret\d+/g))];
const quoting = (quote) => envelope({ claim: quote }, { supporting_excerpt: quote });

test.each([
  ['a blank line', '\n\n', '\n'],
  ['no blank line', '\n', '\n'],
  ['CRLF', '\r\n\r\n', '\r\n'],
])('a row of a table after %s travels with its header and neighbours, and nothing else', async (_, gap, end) => {
  const rows = ['| Name | Pay |', '|---|---|', ...lines(100, (secret) => `| ${secret} | 1 |`), '| Ann | 99 |'];
  const sent = await research([quoting('| Ann | 99 |')], {
    sources: [{ url: URL_Q3, text: prose + gap + rows.join(end) }],
  });
  expect(secretsIn(sent.data)).toEqual(['secret138', 'secret139']);
  expect(sent.data.find(({ capture }) => capture).text).toMatch(/Name \| Pay/);
  expect((await write(sent)).emission.report.summary.quoted).toBe(1);
});

test('an ellipsis does not draw out the text between its ends', async () => {
  const sources = [{ url: URL_Q3, text: `Ore output rose in May. ${prose} The kiln burns wood.` }];
  const elided = quoting('Ore output rose in May. ... The kiln burns wood.');
  const sent = await research([elided], { sources });
  expect(codesOf(sent.report.claims[0])).toContain('quote_elided');
  expect(secretsIn([sent.data, await exportBundle(sent)])).not.toContain('secret20');
  expect(secretsIn((await research([elided], { sources, share: 'all' })).report)).toContain('secret20');
});

test('a share of the claims goes without the passages of the others, whether or not their signer is trusted', async () => {
  const facts = ['Shaft one gave ore.', 'Shaft two gave gold.'];
  const parcel = await research(facts.map(quoting), { sources: [{ url: URL_Q3, text: facts.join(` ${prose} `) }] });
  const trusting = await agent('manager');
  const wary = await agent('manager', {
    keyring: { signer: async () => trusting.signer, trust: async () => () => false },
  });
  for (const manager of [trusting, wary]) {
    await manager.receive(parcel);
    const sent = await manager.send({ text: 'Go.', envelopes: manager.envelopes.slice(0, 1) });
    expect(JSON.stringify(sent.data)).not.toContain('gold');
    expect((await write(sent)).emission.report.summary.quoted).toBe(1);
  }
});
