import { Message, StreamResponse, Task } from '@a2a-js/sdk';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parcelOf } from '../../src/a2a/parts.js';
import { importText, importValue } from '../../src/formats/index.js';
import { A, B, cited, citedSentences, envelope } from './helpers.js';

const parts = [
  { text: 'Ore rose 14%.[1] Tin fell.' },
  { data: envelope(), mediaType: 'application/json' },
  { data: { citewire: 'report', claims: [{ claim: 'Not one to check.' }] } },
];
const old = parts.map((part) => ({ kind: part.text ? 'text' : 'data', text: part.text, data: part.data }));
const artifact = { artifactId: 'a', parts };
const message = { messageId: 'm', role: 'ROLE_AGENT', parts };
const question = { messageId: 'q', role: 'ROLE_USER', parts: [{ text: 'Ore fell 9%, I heard.' }] };
const status = { state: 'TASK_STATE_COMPLETED' };
const task = { id: 't', contextId: 'c', status, artifacts: [artifact], history: [question] };
const update = { artifactUpdate: { taskId: 't', artifact } };

test.each(
  Object.entries({
    message,
    artifact,
    task,
    'task with only messages': { id: 't', status: { ...status, message }, history: [question, message] },
    'task list': { tasks: [task], nextPageToken: '' },
    'SendMessage response': { jsonrpc: '2.0', id: 1, result: { task } },
    'stream event': update,
    'stream that ends with its task': [
      { task: { id: 't', status } },
      update,
      { statusUpdate: { taskId: 't', status } },
      { task },
    ],
    'v0.3 task': {
      jsonrpc: '2.0',
      result: { kind: 'task', id: 't', status: { state: 'completed' }, artifacts: [{ parts: old }] },
    },
    'v0.3 event': { kind: 'artifact-update', taskId: 't', artifact: { artifactId: 'a', parts: old } },
    'SDK task': Task.fromJSON(task),
    'SDK message': Message.fromJSON(message),
    'SDK event': StreamResponse.fromJSON(update),
    'output of ask': { answer: parts[0].text, envelopes: [envelope()], report: { summary: {} }, taskId: 't' },
    'answer with its citations': { text: parts[0].text, citations: [envelope()] },
  }),
)('%s', async (_, value) => {
  const { claims, answerClaims, answer } = await importValue(value);
  expect(claims).toEqual([{ envelope: envelope() }]);
  expect(answerClaims.map(({ claim }) => claim)).toEqual(['Ore rose 14%.', 'Tin fell.']);
  expect(answer).toBe(parts[0].text);
});

test('a user’s text is an instruction, and their envelopes are claims', async () => {
  const request = { data: { citation_contract_version: '1.0', min_confidence: 0.9 } };
  const submission = await importValue({ ...question, parts: [...question.parts, request, { data: envelope() }] });
  expect(submission).toEqual({
    claims: [{ envelope: envelope() }],
    skipped: [{ text: 'Ore fell 9%, I heard.', reason: 'instruction' }],
  });
});

test('chunks of a stream are joined wherever they were cut', () =>
  fc.assert(
    fc.property(citedSentences, fc.integer({ min: 1, max: 40 }), async (rows, size) => {
      const chunks = rows
        .map(({ claim, url }) => `${claim} (${url})`)
        .join(' ')
        .match(new RegExp(`.{1,${size}}`, 'gu'));
      const events = chunks.map((text, at) => ({
        artifactUpdate: { taskId: 't', append: at > 0, artifact: { artifactId: 'a', parts: [{ text }] } },
      }));
      const stream = events.map((result) => `data: ${JSON.stringify({ jsonrpc: '2.0', id: 1, result })}\n\n`).join('');
      expect(cited(await importText(stream))).toEqual(rows.map(({ claim, url }) => [claim, url]));
    }),
    { numRuns: 50 },
  ));

test('a reply with a receipt is handed on with its text as it was signed', async () => {
  const receipt = { citewire: 'receipt' };
  const file = { raw: Buffer.from('Zinc held.').toString('base64'), mediaType: 'text/plain' };
  const artifacts = [
    [{ text: 'Ore rose.' }, { text: 'Tin fell.' }, file],
    [{ data: [envelope()] }],
    [{ text: 'Lead held.' }, { data: receipt }],
  ];
  const signed = { ...task, artifacts: artifacts.map((each) => ({ parts: each })) };
  const { parcels, answerClaims } = await importValue([signed, message, { ...message, parts: [{ data: receipt }] }]);
  expect(parcels).toEqual([
    { taskId: 't', text: 'Ore rose.Tin fell.\n\nLead held.', data: [envelope(), receipt] },
    { messageId: 'm', text: '', data: [receipt] },
  ]);
  expect(answerClaims.slice(0, 4).map(({ claim }) => claim)).toEqual([
    'Ore rose.',
    'Tin fell.',
    'Zinc held.',
    'Lead held.',
  ]);
});

test('an envelope in a status message is read beside the artifacts, and its text is not', async () => {
  const [receipt, aside] = [{ citewire: 'receipt' }, envelope('Zinc held.')];
  const said = { ...status, message: { ...message, parts: [{ text: 'Done in 3 s.' }, { data: [aside] }] } };
  const signed = { artifactId: 'a', parts: [{ text: 'Ore rose.' }, { data: receipt }] };
  const whole = { ...task, status: said, artifacts: [signed] };
  const stream = [
    { artifactUpdate: { taskId: 't', artifact: signed } },
    { statusUpdate: { taskId: 't', status: said } },
  ];
  for (const value of [whole, stream, [...stream, whole]]) {
    const { claims, answer, parcels } = await importValue(value);
    expect([claims, answer]).toEqual([[{ envelope: aside }], 'Ore rose.']);
    expect(parcels).toEqual([parcelOf(Task.fromJSON(whole))]);
  }
});

test('an error is reported as one, and a task with no answer is listed', async () => {
  await expect(
    importValue({ jsonrpc: '2.0', id: 1, error: { code: -32001, message: 'No such task' } }),
  ).rejects.toThrow(/error.*No such task/);
  expect((await importValue({ tasks: [{ id: 't', status }] })).skipped[0].reason).toMatch(/no artifact/);
});

describe('field cases', () => {
  test('a bridge that deletes all metadata loses nothing', async () => {
    const stripped = JSON.stringify(task, (key, value) =>
      key === 'metadata' || key === 'mediaType' ? undefined : value,
    );
    expect((await importText(stripped)).claims).toMatchObject([{ envelope: envelope() }]);
  });

  test('a bridge that keeps only text leaves claims with no citations', async () => {
    expect(cited(await importValue({ ...message, parts: [{ text: 'Ore rose 14%.' }] }))).toEqual([['Ore rose 14%.']]);
  });

  test.each([
    { text: JSON.stringify(envelope()) },
    { data: { value: [envelope()] } },
    { raw: Buffer.from(JSON.stringify(envelope())).toString('base64'), mediaType: 'application/json' },
  ])('an envelope that a bridge rewrapped is found', async (part) => {
    expect((await importValue({ ...message, parts: [part] })).claims).toEqual([{ envelope: envelope() }]);
  });

  test('each artifact keeps its own numbers', async () => {
    const artifacts = [A, B].map((url) => ({ artifactId: 'same', parts: [{ text: `Ore rose.[1]\n\n[1] ${url}` }] }));
    const submission = await importValue({ ...task, artifacts });
    expect(cited(submission)).toEqual([
      ['Ore rose.', A],
      ['Ore rose.', B],
    ]);
    for (const { location } of submission.claims)
      expect(submission.answer.slice(location.start, location.end)).toBe('Ore rose.');
  });
});
