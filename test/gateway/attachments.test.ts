import { Message, Task } from '@a2a-js/sdk';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { envelopesOf, handOff, parcelOf, reportOf, textOf } from '../../src/api/a2a.js';
import { envelope, SOURCES, URL_Q3 } from '../mill.js';
import { blamed, GO, gatewayFor, invented, outcomes, verifierWith } from './set-up.js';

const SOLD = 'The kiln was sold to a rival';
const sentence = `The report says "${SOLD}" ([report](${URL_Q3})).`;
const row = { claim: 'The kiln was sold.', url: URL_Q3, quote: SOLD };
const misstated = { answer: 'Ore output rose 41% in the third quarter.', citations: [envelope()] };

const file = (text, mediaType, filename) => ({ raw: Buffer.from(text).toString('base64'), mediaType, filename });
const REFUTED = [['rejected', 'quote_not_found']];
const MISSTATED = [['quoted'], ['unverified', 'number_unmatched']];

/** The parts of a reply, as wire JSON. */
const partsIn = (reply) =>
  'messageId' in reply ? Message.toJSON(reply).parts : Task.toJSON(reply).artifacts.flatMap(({ parts }) => parts);

describe.each(['answer', 'reply'])('as the %s of an agent,', (how) => {
  test.each([
    ['a Markdown file', file(sentence, 'text/markdown', 'report.md'), REFUTED],
    ['a Markdown file known by its name', file(`\uFEFF${sentence}`, 'application/octet-stream', 'a.MD'), REFUTED],
    ['an uncited sentence in a file', file(`${SOLD}.`, 'text/markdown'), [['unverified', 'uncited']]],
    ['a text file', file(sentence, 'text/plain', 'notes.txt'), REFUTED],
    ['a file of envelopes', file(JSON.stringify([invented]), 'application/json'), REFUTED],
    ['a row of a claim list', { data: { rows: [row] } }, REFUTED],
    ['an envelope as text', { text: JSON.stringify(invented) }, REFUTED],
    ['structured output', { data: misstated }, MISSTATED],
    ['structured output as text', { text: JSON.stringify(misstated, null, 2) }, MISSTATED],
    ['structured output as a file', file(JSON.stringify(misstated), 'application/json'), MISSTATED],
    ['JSON with no citation', { text: '{"status":"Order 7 has shipped today."}' }, [['unverified', 'uncited']]],
    ['CSV', { text: 'Ore output rose,14\n', mediaType: 'text/csv' }, [['unverified', 'uncited']]],
  ])('%s gets the verdicts that verify gives, and arrives unchanged', async (_, part, expected) => {
    const verifier = await verifierWith({ sources: SOURCES });
    expect(outcomes(await verifier.verify({ artifactId: 'saved', parts: [part] }))).toEqual(expected);

    const { client } = await gatewayFor((turn) => turn[how]([part]));
    const hop = await verifier.hop({ agent: 'reader' });
    const reply = await handOff(hop, client, { text: 'Go.' });
    expect(outcomes(reportOf(reply))).toEqual(expected);
    expect(partsIn(reply)[0]).toEqual(part);
    expect(parcelOf(reply).text).toMatch(/\[(?:rejected|unverified): [^\]]+\]$/);
    // The text that arrives is the text that was signed.
    expect((await hop.check()).custody.hops.flatMap(({ faults }) => faults)).toEqual([]);
  });
});

test('parts that assert nothing are listed as unchecked, and add no claim', async () => {
  const parts = [
    file('Worker 7 has started on port 80.\n', 'text/plain', 'run.log'),
    file(`${sentence}\n`.repeat(20_000), 'text/plain', 'long.log'),
    { data: { claim: 'Hail damage', amount: 400 } },
    { url: 'https://mill.example/q3.pdf' },
  ];
  const task = await (await gatewayFor((turn) => turn.answer(parts))).send(GO);
  expect(reportOf(task)).toMatchObject({
    claims: [],
    skipped: [
      { text: 'run.log' },
      { text: 'long.log' },
      { reason: 'data part' },
      { text: 'https://mill.example/q3.pdf' },
    ],
  });
});

test('JSON that is streamed in chunks stays whole in its artifact', async () => {
  const json = JSON.stringify(misstated);
  const { send } = await gatewayFor((turn) => {
    turn.open();
    turn.chunk([{ text: json.slice(0, 30) }]);
    turn.chunk([{ text: json.slice(30) }], { append: true, lastChunk: true });
    turn.status('COMPLETED');
  });
  const task = await send(GO);
  expect([textOf(task.artifacts[0].parts), outcomes(reportOf(task))]).toEqual([json, MISSTATED]);
});

test.each([
  ['in a file', (turn) => turn.answer([...GO, file(sentence, 'text/markdown')])],
  [
    'that was streamed',
    async (turn) => {
      turn.open();
      turn.chunk([{ text: `${sentence}\n\n` }]);
      turn.chunk([{ text: '## End' }], { append: true, lastChunk: true });
      turn.status('COMPLETED');
    },
  ],
])('the note on a claim %s is no second claim to verify', async (_, work) => {
  const task = await (await gatewayFor(work)).send(GO);
  expect(parcelOf(task).text).toMatch(/\n\nThe report says "The kiln was sold to a rival"\. \[rejected/);
  const verifier = await verifierWith({ sources: SOURCES });
  expect(outcomes(await verifier.verify(Task.toJSON(task)))).toEqual(outcomes(reportOf(task)));
});

test('an upstream that returns its envelopes as text has dropped none', async () => {
  const { send } = await gatewayFor((turn) => turn.answer([{ text: JSON.stringify([envelope()]) }]));
  const task = await send([...GO, { data: envelope() }]);
  expect([blamed(reportOf(task)), envelopesOf(task)]).toEqual([[], [envelope()]]);
});

test('whatever parts an answer mixes, its text arrives as signed and no invented quote passes unseen', async () => {
  const harmless = [
    { text: envelope().claim },
    { text: '' },
    { text: '{"total":40}' },
    { text: 'a,b\n', mediaType: 'text/csv' },
    { data: envelope() },
    { data: { order: 7 } },
    { url: 'https://mill.example/q3.pdf' },
  ];
  const failing = [file(sentence, 'text/markdown'), { data: [row] }, { data: { citations: [invented] } }];
  const parts = fc.array(fc.constantFrom(...harmless, ...failing), { minLength: 1, maxLength: 3 });
  const chunk = fc.record({ parts, artifactId: fc.constantFrom('a', 'b', 'c'), lastChunk: fc.boolean() });
  let script;
  const { client } = await gatewayFor((turn) => {
    if (script.isReply) return turn.reply(script.chunks.flatMap(({ parts }) => parts));
    turn.open();
    const begun = new Set();
    for (const { parts, ...rest } of script.chunks) {
      turn.chunk(parts, { ...rest, append: begun.has(rest.artifactId) });
      begun.add(rest.artifactId);
    }
    turn.status('COMPLETED');
  });
  const verifier = await verifierWith({ sources: SOURCES });
  const scripts = fc.record({ isReply: fc.boolean(), chunks: fc.array(chunk, { minLength: 1, maxLength: 4 }) });
  await fc.assert(
    fc.property(scripts, async (each) => {
      script = each;
      const hop = await verifier.hop({ agent: 'reader' });
      const reply = await handOff(hop, client, { text: 'Go.' });
      const fails = each.chunks.some(({ parts }) => parts.some((part) => failing.includes(part)));
      expect([reportOf(reply).summary.rejected > 0, parcelOf(reply).text.includes('[rejected')]).toEqual([
        fails,
        fails,
      ]);
      expect((await hop.check()).custody.hops.flatMap(({ faults }) => faults)).toEqual([]);
    }),
    { numRuns: 200 },
  );
});
