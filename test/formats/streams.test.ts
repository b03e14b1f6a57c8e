import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { importText, importValue } from '../../src/formats/index.js';
import { A, cited, citedSentences } from './helpers.js';

/** A text in pieces of `size` code points, which cut through words and figures. */
const cut = (text, size) => text.match(new RegExp(`.{1,${size}}`, 'gsu'));
const textOf = (rows) => rows.map(({ claim }) => `${claim} `).join('');

/** Each row with the offsets of its claim, as `length` counts. */
function placed(rows, length) {
  return rows.map((row, at) => {
    const start = length(textOf(rows.slice(0, at)));
    return { ...row, start, end: start + length(row.claim) };
  });
}
const annotations = (rows) =>
  placed(rows, (text) => [...text].length).map(({ url, start, end }) => ({
    type: 'url_citation',
    url,
    start_index: start,
    end_index: end,
  }));
const chunk = (id, delta, finish_reason = null) => ({
  id,
  object: 'chat.completion.chunk',
  choices: [{ index: 0, delta, finish_reason }],
});

const STREAMS = {
  Anthropic: (rows, size) => [
    { type: 'message_start', message: { role: 'assistant', content: [] } },
    ...rows.flatMap(({ claim, url }, index) => [
      { type: 'content_block_start', index, content_block: { type: 'text', text: '' } },
      { type: 'ping' },
      { type: 'content_block_delta', index, delta: { type: 'citations_delta', citation: { url, cited_text: 'Q.' } } },
      ...cut(`${claim} `, size).map((text) => ({
        type: 'content_block_delta',
        index,
        delta: { type: 'text_delta', text },
      })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
    { type: 'message_stop' },
  ],
  'OpenAI Responses': (rows, size) => {
    const content = [{ type: 'output_text', text: textOf(rows), annotations: annotations(rows) }];
    return [
      { type: 'response.created', response: { output: [] } },
      ...cut(textOf(rows), size).map((delta) => ({ type: 'response.output_text.delta', delta })),
      { type: 'response.output_text.done', text: textOf(rows) },
      { type: 'response.completed', response: { output: [{ type: 'message', content }] } },
    ];
  },
  'Chat Completions': (rows, size, id) => [
    chunk(id, { role: 'assistant', content: null }),
    ...cut(textOf(rows), size).map((content) => chunk(id, { content })),
    chunk(id, { annotations: annotations(rows).map(({ type, ...url_citation }) => ({ type, url_citation })) }),
    chunk(id, {}, 'stop'),
  ],
  Perplexity: (rows, size, id) =>
    [
      ...cut(rows.map(({ claim }, at) => `${claim}[${at + 1}] `).join(''), size).map((content) =>
        chunk(id, { content }),
      ),
      chunk(id, { content: '' }, 'stop'),
    ].map((event) => ({ ...event, citations: rows.map(({ url }) => url) })),
  Gemini: (rows, size, responseId) =>
    [
      { content: { parts: [{ text: 'Thinking it over.', thought: true }] } },
      ...cut(textOf(rows), size).map((text) => ({ content: { parts: [{ text }] } })),
      ...placed(rows, Buffer.byteLength).map(({ claim, url, start, end }, at) => ({
        groundingMetadata: {
          groundingChunks: [{ web: { uri: url } }],
          groundingSupports: [
            { segment: { startIndex: start, endIndex: end, text: claim }, groundingChunkIndices: [at] },
          ],
        },
      })),
      { finishReason: 'STOP' },
    ].map((candidate) => ({ candidates: [candidate], responseId })),
  'Gemini with no ids': (rows, size) => STREAMS.Gemini(rows, size, undefined),
};

const asEvents = (events) =>
  events
    .map((event) => `${event.type ? `event: ${event.type}\r\n` : ''}data: ${JSON.stringify(event)}\r\n\r\n`)
    .join('');
const asLines = (events) => events.map((event) => JSON.stringify(event)).join('\n');
const saved = fc.constantFrom(asEvents, (events) => `${asEvents(events)}data: [DONE]\n`, asLines, JSON.stringify);
const size = fc.integer({ min: 1, max: 40 });
const ROWS = [{ claim: 'Ore rose 14%.', url: A }];
const NOT_WHOLE = { code: 'invalid_input', message: expect.stringContaining('is not whole') };

describe.each(Object.entries(STREAMS))('a stream of %s', (_, eventsOf) => {
  it('gives the claims of each of its responses, however it was cut and saved', () =>
    fc.assert(
      fc.property(
        fc.array(citedSentences, { minLength: 1, maxLength: 2 }),
        size,
        saved,
        async (answers, size, save) => {
          const read = await importText(save(answers.flatMap((rows, at) => eventsOf(rows, size, `id${at}`))));
          expect(cited(read)).toEqual(answers.flat().map(({ claim, url }) => [claim, url]));
        },
      ),
    ));

  it('is refused wherever it breaks off, fails or is damaged', async () => {
    const events = eventsOf(ROWS, 5, 'id');
    for (let at = 1; at < events.length; at++) {
      const [head, tail] = [events.slice(0, at), events.slice(at)];
      const failed = [...head, { type: 'error', error: { message: 'Overloaded' } }];
      for (const text of [asEvents(head), asLines(failed), `${asEvents(head)}data: {"cho\n\n${asEvents(tail)}`]) {
        await expect(importText(text)).rejects.toMatchObject(NOT_WHOLE);
      }
      await expect(importValue(head)).rejects.toMatchObject(NOT_WHOLE);
    }
  });
});

it("refuses the first chunk of Gemini's stream, given alone", async () => {
  await expect(importValue(STREAMS.Gemini(ROWS, 5, 'id')[1])).rejects.toMatchObject(NOT_WHOLE);
});

it('reads a stream that has a chunk of no choices at each end', async () => {
  const usage = { id: 'id', object: 'chat.completion.chunk', choices: [], usage: {} };
  const events = [{ id: '', object: '', choices: [] }, ...STREAMS['Chat Completions'](ROWS, 5, 'id'), usage];
  expect(cited(await importText(asEvents(events)))).toEqual([['Ore rose 14%.', A]]);
});

it.each([
  { type: 'content-delta', delta: { message: { content: { text: 'Ore ro' } } } },
  { event_type: 'text-generation', text: 'Ore ro' },
  { event_type: 'content.delta', delta: { type: 'text', text: 'Ore ro' } },
  { contentBlockDelta: { delta: { text: 'Ore ro' } } },
  { type: 'text-delta', id: '1', text: 'Ore ro' },
  { type: 'AIMessageChunk', content: 'Ore ro' },
  { lc: 1, id: ['langchain_core', 'messages', 'AIMessageChunk'], kwargs: { content: 'Ore ro' } },
])('refuses a stream of %j', async (event) => {
  await expect(importText(asLines([event, event]))).rejects.toThrow('Give the final response.');
});
