import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createAsker } from '../../src/agents/index.js';
import { EXAMPLES, folderWith, sharedModels } from './folders.js';

process.env.CITEWIRE_HOME = folderWith();
const models = sharedModels();
const claimsOf = ({ report }) => report.claims.map(({ claim, verdict }) => `${verdict}: ${claim}`);

async function askerOf(files, options = {}) {
  const docs = folderWith(files);
  const asker = await createAsker({ docs, models, ...options });
  onTestFinished(() => asker.close());
  return { docs, ask: asker.ask };
}

describe('on the example folder', () => {
  let asker;
  beforeAll(async () => {
    asker = await createAsker({ docs: EXAMPLES, models });
  });
  afterAll(() => asker.close());

  test('the answer is one verified sentence, with all about its source filled in', async () => {
    const result = await asker.ask('How many passengers did the ferries carry in 2025?');
    const claim = 'The ferries carried 412,000 passengers in 2025, a rise of 14% on the year before.';
    expect(claimsOf(result)).toEqual([`verified: ${claim}`]);
    expect(result.answer).toContain(`${claim}[1]`);
    const [{ sources, confidence }] = result.envelopes;
    expect(sources).toMatchObject([
      {
        title: 'Annual report 2025',
        publisher: 'Tern Sound Ferry Cooperative',
        publication_date: '2026-03-12',
        source_type: 'secondary',
        supporting_excerpt: claim,
      },
    ]);
    expect(result.captures).toMatchObject([
      {
        text: readFileSync(fileURLToPath(sources[0].url), 'utf8'),
        call: { tool: 'fetch', arguments: { id: 'annual-report.md' } },
      },
    ]);
    expect((await asker.ask('How much is a ticket?')).envelopes[0].confidence).not.toBe(confidence);
  });

  test.each([
    ['How long does Kittiwake take to recharge?', /^verified: Kittiwake is .* Her batteries recharge in 18 minutes/],
    ['When was Puffin built?', /^verified: .*Ferry: Puffin; Built: 1998/],
    ['What may not be taken on board?', /^verified: These goods .*: petrol in cans; fireworks; live bees/],
    ['Can I bring my dog?', /^verified: Dogs are welcome on every ferry/],
    ['when is the best time to see seals', /^verified: The best time to see seals is the hour before low tide/],
  ])('"%s" gets one claim that can be read on its own', async (question, claim) => {
    expect(claimsOf(await asker.ask(question))).toEqual([expect.stringMatching(claim)]);
  });

  test.each([
    'What is the capital of France?',
    'Who is the captain of Puffin?',
    'What colour is Kittiwake?',
    'How many passengers did the ferries carry in 2019?',
    'How long does the crossing to Greenland take?',
    'What is it?',
  ])('"%s" gets no answer, and no nearest text', async (question) => {
    expect(await asker.ask(question)).toMatchObject({ outcome: 'no_answer', envelopes: [], report: { claims: [] } });
  });

  test('a follow-up builds on an earlier task, by its id or by its context', async () => {
    const { taskId, contextId } = await asker.ask('When was Dunlin built?');
    for (const earlier of [{ referenceTaskIds: [taskId] }, { contextId }]) {
      const next = await asker.ask('How many passengers can she carry?', earlier);
      expect(next.question).toBe('How many passengers can Dunlin carry?');
      expect(claimsOf(next)[0]).toMatch(/^verified: .*Dunlin.*Passengers: 48/);
    }
  });

  test('an ambiguous reference asks, and the same task resumes', async () => {
    const earlier = await Promise.all(
      ['When was Dunlin built?', 'When was Puffin built?'].map((each) => asker.ask(each)),
    );
    const referenceTaskIds = earlier.map(({ taskId }) => taskId);
    const paused = await asker.ask('When does she go into dry dock?', { referenceTaskIds });
    expect(paused).toMatchObject({
      outcome: 'input_required',
      answer: expect.stringContaining('1. Dunlin\n2. Puffin'),
    });
    const resumed = await asker.ask('2', { taskId: paused.taskId });
    expect(resumed.taskId).toBe(paused.taskId);
    expect(claimsOf(resumed)[0]).toMatch(/^verified: Puffin .* every February\.$/);
  });

  test.each([
    [' ?', {}, /no question/],
    ['why '.repeat(300), {}, /limit is 1000/],
    ['When was it built?', { referenceTaskIds: ['nothing'] }, /no task nothing/],
  ])('a wrong call says why', async (question, options, message) => {
    await expect(asker.ask(question, options)).rejects.toThrow(message);
  });
});

test('the answer follows an edit, and copies of a file make no repeats', async () => {
  const text = 'Ore output rose 14% in the third quarter.';
  const { docs, ask } = await askerOf({ 'a.txt': text, 'b.md': `# Notes\n\nThe canteen is shut.\n\n**${text}**` });
  expect(claimsOf(await ask('How much did ore output rise?'))).toEqual([`verified: ${text}`]);
  writeFileSync(join(docs, 'a.txt'), text.replace('14', '41'));
  // Sources that disagree are both shown.
  const claims = claimsOf(await ask('How much did ore output rise?'));
  expect(claims.sort()).toEqual([`verified: ${text}`, `verified: ${text.replace('14', '41')}`]);
});

test('the operator says what type a folder is', async () => {
  const { ask } = await askerOf({ 'a.txt': 'Ore output rose 14%.' }, { sourceType: 'primary' });
  const [{ sources }] = (await ask('How much did ore output rise?')).envelopes;
  expect(sources).toMatchObject([
    { source_type: 'primary', title: 'a.txt', publisher: 'unknown', publication_date: null },
  ]);
});

test('documents in other languages answer questions in those languages', async () => {
  const cases = [
    ['Wie lange dauert die Überfahrt?', 'Die Überfahrt dauert 35 Minuten.', 'Hunde sind an Bord willkommen.'],
    ['¿Cuánto cuesta el billete de adulto?', 'El billete de adulto cuesta nueve euros.', 'Los perros viajan gratis.'],
    ['Когда отправляется первый паром?', 'Первый паром отправляется в 06:40.', 'Собак перевозят бесплатно.'],
    ['第一班渡轮几点出发？', '第一班渡轮早上六点四十分出发。', '狗可以免费乘船。'],
    ['大人の運賃はいくらですか？', '大人の運賃は九百円です。', '犬は無料で乗れます。'],
  ];
  const { ask } = await askerOf(
    Object.fromEntries(cases.map(([, answer, other], at) => [`${at}.txt`, `${other} ${answer}`])),
  );
  for (const [question, answer] of cases) expect(claimsOf(await ask(question))).toEqual([`verified: ${answer}`]);
  for (const question of ['Кто капитан парома?', '渡轮的船长是谁？', 'Wer ist der Kapitän?']) {
    expect((await ask(question)).outcome).toBe('no_answer');
  }
});

test('a sentence far into a long file is found and verified', async () => {
  const filler = 'Nothing of note happened on this day.\n\n'.repeat(30_000);
  const { ask } = await askerOf({ 'log.txt': `${filler}The meteorite weighed 14 kg.\n\n${filler}` });
  expect(claimsOf(await ask('How much did the meteorite weigh?'))).toEqual(['verified: The meteorite weighed 14 kg.']);
});
