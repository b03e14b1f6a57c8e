import { type Rule, toJsonSchema } from './rules.js';
import { SOURCE_TYPES, type SourceType } from './source-type.js';

export const CONTRACT_VERSION = '1.0';

export type EnvelopeSource = {
  url: string;
  publisher: string;
  title: string;
  publication_date: string | null;
  retrieved_at: string;
  supporting_excerpt: string;
  source_type: SourceType;
  [unknown: string]: unknown;
};

export type Envelope = {
  citation_contract_version: typeof CONTRACT_VERSION;
  claim: string;
  sources: EnvelopeSource[];
  confidence: number;
  [unknown: string]: unknown;
};

const LEAP_DAY = String.raw`(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29`;
const MONTH_AND_DAY = String.raw`(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])`;
const DAY = String.raw`(?:${LEAP_DAY}|\d{4}-(?:${MONTH_AND_DAY}))`;
const MINUTE = String.raw`(?:[01]\d|2[0-3]):[0-5]\d`;
const SECONDS = String.raw`:[0-5]\d(?:\.\d+)?`;
const ZONE = `(?:Z|([+-]${MINUTE}))`;

const matching = (pattern: RegExp) => ({ type: 'string', pattern }) as const;
const TIMESTAMPS = [
  matching(new RegExp(`^${DAY}T(?:${MINUTE}${SECONDS}${ZONE}|${MINUTE}(?:${SECONDS})?)$`)),
  matching(new RegExp(`^${DAY}T(?:${MINUTE}${ZONE}|${MINUTE})$`)),
];

const text = (expected: string, description: string): Rule => ({ ...matching(/\S/), expected, description });

const SOURCE: Rule = {
  type: 'object',
  expected: 'an object',
  properties: {
    url: {
      ...matching(/^[A-Za-z][A-Za-z0-9+.-]*:\S/),
      expected: 'an absolute URL such as "https://mill.example/q3"',
      description: "The source's URL as retrieved. Never normalised, never replaced by a redirect's target.",
    },
    publisher: text(
      'the name of the publisher, the host name or "unknown"',
      'The organisation responsible for the source.',
    ),
    title: text("the document's title, or its file name", "The document's title."),
    publication_date: {
      anyOf: [
        { type: 'string', format: 'date', pattern: new RegExp(`^${DAY}$`) },
        { type: 'null' },
        matching(/^\d{4}(-(0[1-9]|1[0-2]))?$/),
        ...TIMESTAMPS,
      ],
      expected: 'an ISO 8601 date such as "2026-10-02", or null if the source has none',
      description: 'ISO 8601 date of publication, or null if the source states none.',
    },
    retrieved_at: {
      anyOf: TIMESTAMPS,
      expected: 'an ISO 8601 timestamp such as "2026-11-01T08:00:00Z"',
      description: 'ISO 8601 timestamp of retrieval.',
    },
    supporting_excerpt: text('a verbatim passage of the source', 'A verbatim passage. Never a paraphrase.'),
    source_type: {
      type: 'string',
      enum: SOURCE_TYPES,
      expected: `one of ${SOURCE_TYPES.map((type) => `"${type}"`).join(', ')}`,
    },
  },
};

export const ENVELOPE: Rule = {
  type: 'object',
  expected: 'an object',
  properties: {
    citation_contract_version: {
      type: 'string',
      const: CONTRACT_VERSION,
      expected: `the string "${CONTRACT_VERSION}"`,
    },
    claim: text('the text of one claim', 'The exact claim supported. One claim, not a paragraph.'),
    sources: { minItems: 1, type: 'array', items: SOURCE, expected: 'a list of at least one source' },
    confidence: {
      type: 'number',
      minimum: 0,
      maximum: 1,
      expected: 'a number from 0 to 1',
      description: "The sender's confidence that the sources together support the claim.",
    },
  },
};

/** The published JSON Schema of an envelope. */
export function envelopeJsonSchema(): Record<string, unknown> {
  return {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    ...toJsonSchema(ENVELOPE),
    title: 'Citation envelope, contract version 1.0',
  };
}
