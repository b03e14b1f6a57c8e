import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { audit, createVerifier, exportBundle } from '../../src/api/index.js';
import { envelope, keyringIn, NOW } from '../mill.js';

const FACTS = Array.from({ length: 6 }, (_, n) => `Shaft ${n} gave ore.`);
const sources = [
  { url: envelope().sources[0].url, text: FACTS.join(' It rained. It froze. It thawed. It dried. It blew. ') },
];
const trusted = new Set();
const keyring = await keyringIn(trusted);
const reading = await createVerifier({ offline: true, judge: 'none', keyring, sources });
const blind = await createVerifier({ offline: true, judge: 'none', keyring });

/** What an agent that knows only contract 1.0 may do to a parcel without harming a claim. */
const RELAYS = [
  (parcel) => parcel,
  ({ data }) => ({ messageId: 'own', text: 'Mine.', data: data.toReversed() }),
  ({ data }) => ({ messageId: 'own', text: 'Mine.', data: JSON.parse(JSON.stringify([...data, ...data])) }),
  ({ data }) => ({ messageId: 'own', text: '', data: data.filter(({ citewire }) => citewire !== 'report') }),
];

const { step } = fc.letrec((tie) => {
  const steps = fc.array(tie('step'), { maxLength: 3 });
  const route = { share: fc.nat(3), bare: fc.boolean(), relay: fc.nat(RELAYS.length - 1), steps };
  return {
    step: fc.oneof(
      { maxDepth: 2 },
      fc.record({ act: fc.constantFrom('revise', 'revise', 'add', 'reconsider', 'unused', 'undo'), at: fc.nat(5) }),
      fc.record({ act: fc.constant('delegate'), routes: fc.array(fc.record(route), { minLength: 1, maxLength: 2 }) }),
      fc.record({ act: fc.constant('echo'), stripped: fc.boolean(), paired: fc.boolean() }),
    ),
  };
});

const revise = { act: 'revise', at: 0 };
const delegate = (steps, bare = false) => ({ act: 'delegate', routes: [{ share: 2, bare, relay: 0, steps }] });
/** Pipelines that chance seldom makes. */
const RARE = [[delegate([revise]), { ...revise, at: 1 }], [revise, delegate([]), revise], [delegate([revise], true)]];

const factsOf = (envelopes) => new Set(envelopes.map(({ sources }) => sources[0].supporting_excerpt));
const cite = (at, confidence) => envelope({ claim: FACTS[at], confidence }, { supporting_excerpt: FACTS[at] });
const textOf = (hop) => hop.envelopes.map(({ claim }) => claim).join('\n\n');

async function work(hop, steps, run) {
  for (const { act, at, routes, stripped, paired } of steps) {
    const held = hop.envelopes[at % hop.envelopes.length];
    const fresh = () => ({ ...cite(at, 0.5), serial: run.serial++ });
    if (act === 'add') hop.add(fresh());
    if (act === 'reconsider') {
      const own = fresh();
      hop.add(own);
      hop.revise(own, { confidence: 0.8 });
    }
    if (act === 'revise' && held) hop.revise(held, { claim: `Wording ${run.serial++} says so.` });
    if (act === 'undo' && held) hop.revise(hop.revise(held, { claim: 'A draft.' }), held);
    if (act === 'unused' && held) hop.unused(held);
    if (act === 'echo') {
      const sent = await hop.send({ text: 'Look.' });
      const data = sent.data.filter(({ citewire }) => !stripped || citewire !== 'receipt');
      await hop.receive({ taskId: 'echo', text: 'Seen.', data }, { inReplyTo: paired ? sent : undefined });
    }
    const replies = [];
    for (const { share, bare, relay, steps: theirs } of routes ?? []) {
      const envelopes = share < 2 ? hop.envelopes.filter((_, index) => index % 2 === share) : undefined;
      const sent = await hop.send({ text: 'Go.', envelopes });
      const worker = await reading.hop({ agent: 'worker', now: NOW });
      await worker.receive(bare ? { text: 'Go.', data: sent.data.filter(({ claim }) => claim) } : RELAYS[relay](sent));
      await work(worker, theirs, run);
      replies.push([RELAYS[relay](await worker.answer({ text: textOf(worker) })), sent]);
    }
    for (const [reply, inReplyTo] of replies) await hop.receive(reply, { inReplyTo });
    for (const fact of factsOf(hop.envelopes)) run.facts.add(fact);
  }
}

test('no honest pipeline raises a custody finding, loses a claim or fails its audit', {
  timeout: 120_000,
}, async () => {
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 5 }), fc.boolean(), async (steps, answers) => {
      const researcher = await reading.hop({ agent: 'researcher', now: NOW });
      researcher.add(cite(0, 0.5));
      researcher.add(cite(1, 0.9));
      const run = { serial: 0, facts: factsOf(researcher.envelopes) };
      const manager = await reading.hop({ agent: 'manager', now: NOW });
      await manager.receive(await researcher.send({ text: 'Start.' }));
      await work(manager, steps, run);
      const sent = await (answers ? manager.answer({ text: textOf(manager) }) : manager.send({ text: 'Write.' }));
      const writer = await blind.hop({ agent: 'writer', now: NOW });
      await writer.receive(sent);
      expect(factsOf(writer.envelopes)).toEqual(run.facts);

      for (const emission of [sent, await writer.answer({ text: '' })]) {
        const { custody, claims } = emission.report;
        expect(custody.hops.flatMap(({ faults }) => faults)).toEqual([]);
        expect(claims.filter(({ envelope, verdict }) => envelope && verdict !== 'quoted')).toEqual([]);
        const bundle = await exportBundle(emission, keyring);
        const result = await audit(bundle, { trust: [...trusted], keyring: { entries: async () => [] } });
        expect([result.problems, result.trusted]).toEqual([[], true]);
      }
    }),
    { numRuns: 50, seed: 7, examples: RARE.map((steps) => [steps, true]) },
  );
});
