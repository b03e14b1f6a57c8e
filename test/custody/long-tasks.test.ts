import { Task } from '@a2a-js/sdk';
import { describe, expect, test } from 'vitest';
import { handOff } from '../../src/api/a2a.js';
import { audit, createVerifier, exportBundle } from '../../src/api/index.js';
import { openKeyring } from '../../src/api/records/index.js';
import { codesOf, envelope, portEnvelope, SOURCES, URL_Q3 } from '../mill.js';
import { agent, folder, relay, research, trusted, write } from '../records/chains.js';

const outcomes = ({ claims }) => claims.map((claim) => [claim.verdict, ...codesOf(claim)]);

describe('a hop that is open while its keyring changes', () => {
  test('trusts a key that was rotated in', async () => {
    const keyring = openKeyring(folder());
    const manager = await agent('manager', { keyring });
    await keyring.rotate();
    await manager.receive(await research([envelope()], { keyring }));
    expect(outcomes(await manager.check())).toEqual([['quoted']]);
  });

  test('stops trusting a key that was revoked, for what it holds already too', async () => {
    const [keyring, theirs] = [openKeyring(folder()), openKeyring(folder())];
    const { key } = await theirs.signer();
    await keyring.add([{ key }]);
    const manager = await agent('manager', { keyring });
    await manager.receive(await research([envelope()], { keyring: theirs }));
    expect(outcomes(await manager.check())).toEqual([['quoted']]);
    await keyring.revoke(key);
    const { report } = await manager.answer({ text: '' });
    expect([outcomes(report), report.custody.hops[0].trusted]).toEqual([[['unverified', 'capture_untrusted']], false]);
  });
});

describe.each(['INPUT_REQUIRED', 'AUTH_REQUIRED', 'WORKING', 'FAILED', 'CANCELED', 'REJECTED'])(
  'a task that is %s',
  (state) => {
    const replying = (name, envelopes) => ({
      sendMessage: async () =>
        Task.fromJSON({
          id: 't',
          status: { state: `TASK_STATE_${name}` },
          artifacts: [{ artifactId: 'a', parts: envelopes.map((data) => ({ data })) }],
        }),
    });
    async function reportAfter(...clients) {
      const hop = await agent('manager');
      await hop.receive(await research([envelope(), portEnvelope()]));
      for (const client of clients) await handOff(hop, client, { text: 'Go.', to: 'plain' });
      return (await hop.answer({ text: '' })).report;
    }

    test('has dropped nothing, so a follow-up or a retry can pass', async () => {
      for (const soFar of [[], [envelope()]]) {
        const report = await reportAfter(replying(state, soFar), replying('COMPLETED', [envelope(), portEnvelope()]));
        expect(report.custody.hops.flatMap(({ faults }) => faults)).toEqual([]);
        expect(report.summary.quoted).toBe(2);
      }
    });

    test('is still named for an edit', async () => {
      const report = await reportAfter(replying(state, [envelope({}, { source_type: 'primary' }), portEnvelope()]));
      expect(report.custody.hops.find(({ agent }) => agent === 'plain').faults).toEqual(['source_promoted']);
    });
  },
);

test.each(['added', 'unused'])('an envelope that was %s stays beside a look-alike in the answer', async (how) => {
  const hop = await agent('writer', { sources: SOURCES });
  if (how === 'added') hop.add(envelope());
  else {
    await hop.receive(await research([envelope()]));
    hop.unused(envelope());
  }
  const claim = 'The kiln burns wood.';
  const { report } = await hop.answer({ text: '', envelopes: [envelope({ claim }, { supporting_excerpt: claim })] });
  expect(report.claims.map((each) => [each.claim, each.verdict])).toEqual([
    [claim, 'quoted'],
    [envelope().claim, 'quoted'],
  ]);
});

test('a sentence that rewords a tampered envelope fails with it', async () => {
  const judge = {
    id: 'agreeable',
    judge: async () => ({ support: { label: 'supported', score: 1 }, observations: [], passages: [] }),
  };
  const sent = await research([envelope({}, { source_type: 'model-generated' }), portEnvelope()]);
  const writer = await agent('writer', { judge, sources: SOURCES });
  await writer.receive({ ...sent, data: sent.data.with(0, envelope()) });
  const text = 'In the third quarter, ore output was up 14%. In October the port handled 300 ships.';
  const answer = await writer.answer({ text });
  expect(answer.report.claims.map(({ verdict }) => verdict)).toEqual(['rejected', 'verified', 'rejected', 'verified']);
  expect(answer.text).toMatch(/up 14%\. \[rejected/);
  expect((await audit(await exportBundle(answer))).problems).toEqual([]);

  const parts = [{ text }, ...answer.data.map((data) => ({ data }))];
  const verifier = await createVerifier({ judge, offline: true, sources: SOURCES });
  expect((await verifier.verify({ messageId: 'saved', role: 'ROLE_AGENT', parts })).summary.verified).toBe(2);
});

test('a short source that an earlier answer repeats whole is evidence in the audit, as it was on the way', async () => {
  const researcher = await agent('researcher', { sources: [{ url: URL_Q3, text: envelope().claim }] });
  researcher.add(envelope());
  const { emission } = await write(await relay('editor', await researcher.answer({ text: envelope().claim })));
  const { problems, report } = await audit(await exportBundle(emission), { trust: [...trusted] });
  expect([problems, emission.report.summary.quoted, report.summary.rejected]).toEqual([[], 1, 0]);
});

test.each([
  [envelope({}, { source_type: 'primary' }), 'source_promoted'],
  [envelope({ confidence: 1 }), 'envelope_changed'],
])('a relay that strips the receipts does not have its edit signed for by the next agent: %#', async (edited, code) => {
  const manager = await agent('manager');
  await manager.receive(await research([envelope()]));
  const inReplyTo = await manager.send({ text: 'Go.' });
  const { emission } = await write({ text: 'Go.', data: [edited] }, { sources: SOURCES });
  await manager.receive(emission, { from: 'bridge', inReplyTo });
  const sent = await manager.send({ text: 'Next.' });
  for (const { report } of [sent, (await write(sent)).emission]) {
    expect(outcomes(report)).toEqual([['rejected', code]]);
    expect(report.claims[0].findings[0].hop).toBe('bridge');
  }
  expect((await audit(await exportBundle(sent))).problems).toEqual([]);
});

test('a bundle is read with a byte order mark, other line ends and other indentation', async () => {
  const text = JSON.stringify(await exportBundle(await research()), null, '\t').replaceAll('\n', '\r\n');
  expect((await audit(`\uFEFF${text}`)).intact).toBe(true);
});

test('a relay that drops a claim is named even if a rewording of it goes on', async () => {
  const parcel = await research([envelope()]);
  const [editor, merger] = [await agent('editor'), await agent('merger')];
  await editor.receive(parcel);
  editor.revise(envelope(), { claim: 'Ore output was up 14%.' });
  for (const each of [await editor.send({ text: '' }), parcel]) await merger.receive(each);
  const sent = await merger.send({ text: '' });
  const { emission } = await write({ ...sent, data: sent.data.filter(({ claim }) => claim !== envelope().claim) });
  expect(emission.report.custody.hops.flatMap(({ faults }) => faults)).toEqual(['claim_dropped']);
});
