import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { importText, importValue } from '../../src/formats/index.js';
import { A, B, cited, citedSentences, codes } from './helpers.js';

const bytes = (text) => Buffer.byteLength(text);
const codePoints = (text) => Array.from(text).length;
const AGENT_STACK = 'https://a2a-extensions.agentstack.beeai.dev/ui/citation/v1';

/** Joins the sentences, and measures each one's span in a provider's unit. */
function spanned(rows, measure, write = ({ claim }) => claim) {
  let text = '';
  const spans = rows.map((row) => {
    const start = measure(text);
    text += `${write(row)} `;
    return { ...row, start, end: measure(text) - 1 };
  });
  return { text, spans };
}

const SHAPES = {
  anthropic: (rows) => ({
    type: 'message',
    role: 'assistant',
    content: rows.flatMap(({ claim, url }) => [
      { type: 'text', text: claim.slice(0, 3), citations: null },
      { type: 'text', text: claim.slice(3), citations: [{ type: 'web_search_result_location', url, cited_text: 'x' }] },
      { type: 'text', text: ' ' },
    ]),
  }),
  'openai, links in the text': (rows) => {
    const { text, spans } = spanned(rows, codePoints, ({ claim, url }) => `${claim} ([mill.example](${url}))`);
    const annotations = spans.map(({ url, start, end, claim }) => ({
      type: 'url_citation',
      url,
      start_index: start + codePoints(claim) + 1,
      end_index: end,
    }));
    return {
      output: [{ type: 'reasoning' }, { type: 'message', content: [{ type: 'output_text', text, annotations }] }],
    };
  },
  'openai, file citations': (rows) => {
    const { text, spans } = spanned(rows, codePoints);
    const annotations = spans.map(({ url, end }) => ({
      type: 'file_citation',
      file_id: 'f',
      filename: url,
      index: end,
    }));
    return { output: [{ type: 'message', content: [{ type: 'output_text', text, annotations }] }] };
  },
  'openai, chat': (rows) => {
    const { text, spans } = spanned(rows, codePoints);
    const annotations = spans.map(({ url, start, end }) => ({
      type: 'url_citation',
      url_citation: { url, start_index: start, end_index: end },
    }));
    return { choices: [{ message: { role: 'assistant', content: text, annotations } }] };
  },
  gemini: (rows) => {
    const { text, spans } = spanned(rows, bytes);
    const groundingSupports = spans.map(({ start, end }, at) => ({
      segment: { partIndex: 1, startIndex: start || undefined, endIndex: end },
      groundingChunkIndices: [at],
    }));
    const groundingMetadata = { groundingChunks: rows.map(({ url }) => ({ web: { uri: url } })), groundingSupports };
    return {
      candidates: [{ content: { parts: [{ text: 'It may be 9%.', thought: true }, { text }] }, groundingMetadata }],
    };
  },
  'gemini, interactions': (rows) => {
    const { text, spans } = spanned(rows, bytes);
    const annotations = spans.map(({ url, start, end }) => ({
      type: 'url_citation',
      url,
      start_index: start,
      end_index: end,
    }));
    return { object: 'interaction', steps: [{ type: 'model_output', content: [{ type: 'text', text, annotations }] }] };
  },
  ...Object.fromEntries(
    Object.entries({ bytes, codePoints, utf16: (text) => text.length }).map(([unit, measure]) => [
      `cohere, in ${unit}`,
      (rows) => {
        const { text, spans } = spanned(rows, measure);
        const citations = spans.map(({ url, start, end, claim }) => ({
          start,
          end,
          text: claim,
          sources: [{ type: 'document', id: 'd', document: { url } }],
        }));
        return { message: { role: 'assistant', content: [{ type: 'text', text }], citations } };
      },
    ]),
  ),
  perplexity: (rows) => ({
    choices: [{ message: { content: rows.map(({ claim }, at) => `${claim}[${at + 1}]`).join(' ') } }],
    citations: rows.map(({ url }) => url),
    search_results: null,
  }),
  'bedrock, converse': (rows) => ({
    output: {
      message: {
        content: rows.map(({ claim, url }) => ({
          citationsContent: { content: [{ text: `${claim} ` }], citations: [{ location: { web: { url } } }] },
        })),
      },
    },
  }),
  'bedrock, knowledge base': (rows) => {
    const { text, spans } = spanned(rows, codePoints);
    const citations = spans.map(({ claim, url, start, end }) => ({
      generatedResponsePart: { textResponsePart: { text: claim, span: { start, end: end - 1 } } },
      retrievedReferences: [{ content: { text: 'A chunk.' }, location: { type: 'WEB', webLocation: { url } } }],
    }));
    return { output: { text }, citations };
  },
  'ai sdk': (rows) => ({
    role: 'assistant',
    parts: [
      ...rows.map(({ url }, at) => ({ type: 'source-url', sourceId: `s${at}`, url })),
      { type: 'text', text: rows.map(({ claim }, at) => `${claim}[${at + 1}]`).join(' ') },
    ],
  }),
  langchain: (rows) => {
    const { text, spans } = spanned(rows, codePoints);
    const annotations = spans.map(({ url, start, end }) => ({
      type: 'citation',
      url,
      startIndex: start,
      endIndex: end,
    }));
    return {
      lc: 1,
      type: 'constructor',
      id: ['langchain_core', 'messages', 'AIMessage'],
      kwargs: { content: [{ type: 'text', text, annotations }] },
    };
  },
  'agent stack': (rows) => {
    const { text, spans } = spanned(rows, codePoints);
    const citations = spans.map(({ url, start, end }) => ({
      url,
      start_index: start,
      end_index: end,
      title: null,
      description: 'A summary',
    }));
    const parts = [text.slice(0, 2), text.slice(2)].map((each) => ({ kind: 'text', text: each }));
    return { kind: 'message', role: 'agent', parts, metadata: { [AGENT_STACK]: { citations } } };
  },
};

describe.each(Object.entries(SHAPES))('%s', (_, build) => {
  test('each sentence gets its own source, whatever the width of its characters', () =>
    fc.assert(
      fc.property(citedSentences, async (rows) => {
        const submission = await importText(JSON.stringify(build(rows)));
        expect(cited(submission)).toEqual(rows.map(({ claim, url }) => [claim, url]));
        expect(submission.claims.map(({ location }) => submission.answer.slice(location.start, location.end))).toEqual(
          rows.map(({ claim }) => claim),
        );
      }),
      { numRuns: 40 },
    ));

  test('any one field of the wrong type gives a result or a clear error', () =>
    fc.assert(
      fc.property(
        fc.nat(60),
        fc.constantFrom(null, -1, 1e12, 'x', [], [null], {}, { toString: 1 }),
        async (target, junk) => {
          let count = 0;
          const text = JSON.stringify(build([{ claim: 'Ore rose 14%.', url: A }]), (_, value) =>
            count++ === target + 1 ? junk : value,
          );
          await importText(text).catch((error) => expect(error.name, error.stack).toBe('CitewireError'));
        },
      ),
      { numRuns: 200 },
    ));
});

const anthropic = (citation, before = []) =>
  importValue({ content: [...before, { type: 'text', text: 'Ore rose.', citations: [citation] }] });

test('a cut web quote loses its dots and its last word, which may be cut too', async () => {
  const { claims } = await anthropic({
    type: 'web_search_result_location',
    url: A,
    title: 'Q3',
    cited_text: 'Output rose by 14...',
  });
  expect(claims[0].citations).toEqual([{ url: A, title: 'Q3', quote: 'Output rose by' }]);
});

test('a fetched page is found by its title, and carried', async () => {
  const document = { type: 'document', title: 'Q3', source: { type: 'text', data: 'Output rose.' } };
  const fetched = (url) => ({ type: 'web_fetch_tool_result', content: { url, content: document } });
  const citation = { type: 'char_location', cited_text: 'Output rose.', document_index: 0, document_title: 'Q3' };
  const submission = await anthropic(citation, [fetched(A)]);
  expect(cited(submission)).toEqual([['Ore rose.', A]]);
  expect(submission.carried).toMatchObject([{ url: A, text: 'Output rose.' }]);
  expect(cited(await anthropic(citation, [fetched(A), fetched(B)]))).toEqual([['Ore rose.', 'Q3']]);
});

test('a quotation in the answer is checked as well as the provider’s own quote', async () => {
  const citations = [{ type: 'search_result_location', source: A, cited_text: 'We will not close the mill.' }];
  const { claims } = await importValue([{ type: 'text', text: 'She said "we will close the mill".', citations }]);
  expect(claims[0].citations.map(({ quote }) => quote)).toEqual([
    'We will not close the mill.',
    'we will close the mill',
  ]);
});

test('LangChain’s indices are ignored where they are positions in the source', async () => {
  const annotations = [
    { type: 'citation', source: 'char', title: 'Q3', startIndex: 0, endIndex: 4, citedText: 'Both up.' },
  ];
  const submission = await importValue({
    type: 'ai',
    content: [{ type: 'text', text: 'Ore rose. Tin rose.', annotations }],
  });
  expect(cited(submission)).toEqual([
    ['Ore rose.', 'Q3'],
    ['Tin rose.', 'Q3'],
  ]);
});

test('sources with no span cover every claim, and any one of them may hold a quotation', async () => {
  const submission = await importValue({
    text: '# Ore\n\nOre rose. Tin fell.',
    sources: [A, B].map((url) => ({ type: 'source', sourceType: 'url', url })),
  });
  expect(cited(submission)).toEqual([
    ['Ore rose.', A, B],
    ['Tin fell.', A, B],
  ]);
});

test('the specification’s example extension', async () => {
  const sources = [{ title: 'Q3', url: A, relevantText: 'Output rose.' }];
  const metadata = { 'https://standards.org/extensions/citations/v1': { sources } };
  const { claims } = await importValue({ artifactId: 'a', parts: [{ text: 'Ore rose.' }], metadata });
  expect(claims).toMatchObject([{ claim: 'Ore rose.', citations: [{ url: A, title: 'Q3' }] }]);
});

test('only the model’s turns of a conversation are answers', async () => {
  const messages = [
    { role: 'user', content: 'Ore fell 9%.' },
    { role: 'assistant', content: `Ore rose (${A}).` },
  ];
  expect(cited(await importValue({ messages }))).toEqual([['Ore rose.', A]]);
});

test('a citation that names no source is a marker with no target', async () => {
  const citations = [{ generatedResponsePart: { textResponsePart: { text: 'Ore rose.' } } }];
  expect(codes(await importValue({ output: { text: 'Ore rose.' }, citations }))).toEqual(['dangling_marker']);
});

describe('field cases', () => {
  const gemini = (text, web, ...segments) =>
    importValue({
      candidates: [
        {
          content: { parts: [{ text }] },
          grounding_metadata: {
            grounding_chunks: web.map((each) => ({ web: each })),
            grounding_supports: segments.map(([start_index, end_index], at) => ({
              segment: { start_index, end_index },
              grounding_chunk_indices: [at],
            })),
          },
        },
      ],
    });

  test('bytes are not used as indices', async () => {
    const submission = await gemini('東京は晴れ。😀 大阪は雨。', [{ uri: A }, { uri: B }], [0, 18], [18, 38]);
    expect(submission.claims.map(({ location }) => [location.start, location.end])).toEqual([
      [0, 6],
      [6, 14],
    ]);
    expect(cited(submission)).toEqual([
      ['東京は晴れ。', A],
      ['😀 大阪は雨。', B],
    ]);
  });

  test('an expiring redirect is opaque, and its publisher is not Google', async () => {
    const uri = 'https://vertexaisearch.cloud.google.com/grounding-api-redirect/AAA';
    const { claims } = await gemini('Ore rose.', [{ uri, title: 'mill.example' }], [0, 9]);
    expect(claims[0].citations).toEqual([{ url: uri, opaque: true, publisher: 'mill.example' }]);
    expect((await importText(`Ore rose (${uri}).`)).claims[0].citations[0].opaque).toBe(true);
  });

  test('a tracking parameter is kept as cited, and makes no second source', async () => {
    const tracked = `${A}?utm_source=openai`;
    expect(cited(await importText(`Ore rose (${tracked}, ${A}, ${A}?id=1).`))).toEqual([
      ['Ore rose.', tracked, `${A}?id=1`],
    ]);
  });
});
