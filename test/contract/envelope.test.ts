import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { cite, createCapture, envelopeId, envelopeJsonSchema, validateEnvelope } from '../../src/api/core.js';
import { sourceKey } from '../../src/contract/url.js';
import { envelope } from '../mill.js';

test('every bad field is named by its path, with the form expected', () => {
  const bad = envelope(
    { confidence: '0.9', claim: ' ' },
    { publication_date: '02/10/2026', retrieved_at: '2026-11-01', title: undefined, source_type: 'Primary' },
  );
  expect(validateEnvelope(bad).problems.map(({ message }) => message)).toEqual([
    'claim is " ": expected the text of one claim.',
    "sources[0].title is missing: expected the document's title, or its file name.",
    'sources[0].publication_date is "02/10/2026": expected an ISO 8601 date such as "2026-10-02", or null if the source has none.',
    'sources[0].retrieved_at is "2026-11-01": expected an ISO 8601 timestamp such as "2026-11-01T08:00:00Z".',
    'sources[0].source_type is "Primary": expected one of "primary", "secondary", "tertiary", "model-generated".',
    'confidence is "0.9": expected a number from 0 to 1.',
  ]);
});

test.each([
  [{ citation_contract_version: '2.0' }, {}, 'unsupported_version'],
  [{ citation_contract_version: 1 }, {}, 'invalid_envelope'],
  [{ sources: [] }, {}, 'invalid_envelope'],
  [{ confidence: 1.01 }, {}, 'invalid_envelope'],
  [{}, { publication_date: '2026-02-30' }, 'invalid_envelope'],
  [{}, { publication_date: undefined }, 'invalid_envelope'],
  [{}, { url: 'mill.example/q3' }, 'invalid_envelope'],
  [{}, { publication_date: null }, undefined],
  [{}, { publication_date: '2026-10' }, undefined],
  [{}, { retrieved_at: '2026-11-01T08:00:00.123456+01:00' }, undefined],
])('%j with source %j gives %s', (changes, source, code) => {
  expect(validateEnvelope(envelope(changes, source)).code).toBe(code);
});

test('unknown fields pass through untouched, and count in the id', () => {
  const extended = envelope({ trace: { hop: 2 } }, { page: 3 });
  expect(validateEnvelope(extended).envelope).toBe(extended);
  expect(envelopeId(extended)).not.toBe(envelopeId(envelope()));
});

test('an id is the SHA-256 of the RFC 8785 form', () => {
  expect(envelopeId({ é: 1.0, b: [1e21], a: '\n' })).toBe(
    createHash('sha256').update('{"a":"\\n","b":[1e+21],"é":1}').digest('hex'),
  );
});

test('validation never throws', async () => {
  await fc.assert(
    fc.property(
      fc.anything(),
      fc.anything(),
      (a, b) => !validateEnvelope(envelope({ confidence: [a] }, { url: b })).ok,
    ),
  );
});

test('the published schema is the one that validates', () => {
  expect(JSON.parse(readFileSync('schema/envelope-1.0.json', 'utf8'))).toEqual(envelopeJsonSchema());
});

test('tracking parameters do not make another source, and other parameters do', () => {
  expect(sourceKey('https://Mill.example/q3?utm_source=openai#top')).toBe(sourceKey('https://mill.example/q3'));
  expect(sourceKey('https://mill.example/q?id=1')).not.toBe(sourceKey('https://mill.example/q?id=2'));
  expect(sourceKey('https://mill.example/#/a')).not.toBe(sourceKey('https://mill.example/#/b'));
});

test('cite cuts the excerpt and fills in the source, guessing nothing', () => {
  const capture = createCapture({
    url: 'file:///docs/Q3%20notes.md',
    text: 'Ore 😀 rose.',
    retrieved_at: '2026-11-01T08:00:00Z',
  });
  expect(cite({ claim: 'Ore rose.', confidence: 0.8, passages: [{ capture, start: 0, end: 5 }] }).sources).toEqual([
    {
      url: capture.url,
      publisher: 'unknown',
      title: 'Q3 notes.md',
      publication_date: null,
      retrieved_at: capture.retrieved_at,
      supporting_excerpt: 'Ore 😀',
      source_type: 'secondary',
    },
  ]);
  expect(() => cite({ claim: 'Ore fell.', confidence: 1, passages: [{ capture, quote: 'Ore fell' }] })).toThrow(
    /not in the capture/,
  );
});

test.each([
  ['https://news.mill.example/a', 'primary'],
  ['https://mill.example/blog/a', 'tertiary'],
  ['https://mill.example/blogroll', 'primary'],
  ['https://notmill.example/a', 'secondary'],
])('the operator decides the type of %s', (url, type) => {
  const policy = { source_types: { 'mill.example': 'primary', 'https://mill.example/blog': 'tertiary' } };
  const passages = [{ capture: createCapture({ url, text: 'Ore rose.' }), quote: 'Ore rose.' }];
  expect(cite({ claim: 'Ore rose.', confidence: 1, passages, policy }).sources[0].source_type).toBe(type);
});

test('accepts just what a schema library accepts under the published schema', () => {
  const published = z.fromJSONSchema(envelopeJsonSchema());
  const source = {
    url: 'https://mill.example/q3',
    publisher: 'Mill',
    title: 'Q3',
    publication_date: '2024-02-29',
    retrieved_at: '2026-11-01T08:00Z',
    supporting_excerpt: 'Ore rose.',
    source_type: 'primary',
  };
  const envelope = { citation_contract_version: '1.0', claim: 'Ore rose.', confidence: 1, sources: [source] };
  const odd = [undefined, null, '', ' ', 0, -0.1, 1.1, Number.NaN, true, [], {}, [null], '2026', '2026-02-29', 'a:b'];
  const values = [...odd, ...Object.values(source), ...Object.values(envelope)];
  const variants = values.flatMap((value) => [
    value,
    ...Object.keys(envelope).map((key) => ({ ...envelope, [key]: value })),
    ...Object.keys(source).map((key) => ({ ...envelope, sources: [source, { ...source, [key]: value }] })),
  ]);
  expect(variants.map((each) => validateEnvelope(each).ok)).toEqual(
    variants.map((each) => published.safeParse(each).success),
  );
});
