import * as z from 'zod';
import { SOURCE_TYPES } from './source-type.js';

export const CONTRACT_VERSION = '1.0';

const text = (expected: string) => z.string(expected).regex(/\S/, expected);

const timestampForms = [
  z.iso.datetime({ offset: true, local: true }),
  z.iso.datetime({ offset: true, local: true, precision: -1 }),
] as const;

const DATE = 'an ISO 8601 date such as "2026-10-02", or null if the source has none';
const URL_FORM = 'an absolute URL such as "https://mill.example/q3"';
const CONFIDENCE = 'a number from 0 to 1';
const SOURCES = 'a list of at least one source';

export const envelopeSourceSchema = z.looseObject(
  {
    url: z
      .string(URL_FORM)
      .regex(/^[A-Za-z][A-Za-z0-9+.-]*:\S/, URL_FORM)
      .describe("The source's URL as retrieved. Never normalised, never replaced by a redirect's target."),
    publisher: text('the name of the publisher, the host name or "unknown"').describe(
      'The organisation responsible for the source.',
    ),
    title: text("the document's title, or its file name").describe("The document's title."),
    publication_date: z
      .union([z.iso.date(), z.null(), z.string().regex(/^\d{4}(-(0[1-9]|1[0-2]))?$/, DATE), ...timestampForms], DATE)
      .describe('ISO 8601 date of publication, or null if the source states none.'),
    retrieved_at: z
      .union(timestampForms, 'an ISO 8601 timestamp such as "2026-11-01T08:00:00Z"')
      .describe('ISO 8601 timestamp of retrieval.'),
    supporting_excerpt: text('a verbatim passage of the source').describe('A verbatim passage. Never a paraphrase.'),
    source_type: z.enum(SOURCE_TYPES, `one of ${SOURCE_TYPES.map((type) => `"${type}"`).join(', ')}`),
  },
  'an object',
);

/** The message of each rule is the form that it expects. */
export const envelopeSchema = z
  .looseObject(
    {
      citation_contract_version: z.literal(CONTRACT_VERSION, `the string "${CONTRACT_VERSION}"`),
      claim: text('the text of one claim').describe('The exact claim supported. One claim, not a paragraph.'),
      sources: z.array(envelopeSourceSchema, SOURCES).min(1, SOURCES),
      confidence: z
        .number(CONFIDENCE)
        .min(0, CONFIDENCE)
        .max(1, CONFIDENCE)
        .describe("The sender's confidence that the sources together support the claim."),
    },
    'an object',
  )
  .meta({ title: 'Citation envelope, contract version 1.0' });

export type Envelope = z.infer<typeof envelopeSchema>;
export type EnvelopeSource = z.infer<typeof envelopeSourceSchema>;

/** The published JSON Schema of an envelope. */
export function envelopeJsonSchema(): Record<string, unknown> {
  return z.toJSONSchema(envelopeSchema);
}
