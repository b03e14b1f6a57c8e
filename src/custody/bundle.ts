import * as z from 'zod';
import { FINDING_CODES } from '../contract/codes.js';
import { CitewireError } from '../contract/errors.js';
import type { Emission } from '../contract/hop.js';
import { describe } from '../contract/problems.js';
import { isCitewireData, isRecord } from '../contract/recognise.js';
import type { Report } from '../contract/report.js';
import { type CapturePart, capturePartSchema } from './capture-part.js';
import { digestOf, idOf } from './digest.js';
import type { Signer } from './signature.js';

export const SEAL_TYPE = 'citewire-seal';

const place = { start: z.number().optional(), end: z.number().optional() };
const passage = z.looseObject({ text: z.string(), start: z.number(), end: z.number() });
const texts = (...names: string[]) => Object.fromEntries(names.map((name) => [name, z.string().nullish()]));

/** As much of a report's form as its readers rely on. A later release may add fields. */
const reportSchema = z.looseObject({
  claims: z.array(
    z.looseObject({
      claim: z.string(),
      verdict: z.enum(['verified', 'quoted', 'unverified', 'rejected']),
      support: z.looseObject({ label: z.string(), score: z.number() }).nullable(),
      sources: z.array(
        z.looseObject({
          ...texts('title', 'publisher', 'publication_date', 'retrieved_at', 'source_type', 'capture'),
          url: z.string(),
          quote: z.looseObject({
            ...texts('text', 'cited'),
            ...place,
            match: z.string(),
            omitted: z.array(z.string()).optional(),
          }),
          evidence: z.array(passage).optional(),
        }),
      ),
      findings: z.array(
        z.looseObject({
          code: z.enum(FINDING_CODES),
          effect: z.enum(['rejected', 'unverified', 'flagged']),
          message: z.string(),
        }),
      ),
      envelope: z.string().optional(),
      location: z.looseObject(place).optional(),
    }),
  ),
  skipped: z.array(z.looseObject({ ...place, text: z.string(), reason: z.string() })).optional(),
});

const consultedSchema = z.object({ url: z.string(), sha256: z.string().length(64), complete: z.boolean() });

export const bundleSchema = z
  .looseObject({
    citewire: z.literal('bundle'),
    version: z.literal(1),
    task_id: z.string(),
    /** For an answer that was a message. */
    message_id: z.string().optional(),
    /** Null once erased. */
    answer: z.string().nullable(),
    envelopes: z.array(z.record(z.string(), z.unknown())),
    report: reportSchema,
    policy: z.record(z.string(), z.unknown()),
    captures: z.array(capturePartSchema),
    /** The texts that the last hop read, by digest. `captures` may hold only passages of them. */
    consulted: z.array(consultedSchema),
    /** Each stands after its parents. The last is the answer's own. */
    receipts: z.array(z.string()),
    tombstones: z.array(z.string()),
    seal: z.string(),
  })
  .meta({ title: 'citewire bundle, version 1' });

export const sealSchema = z
  .object({
    version: z.literal(1),
    signed_at: z.iso.datetime({ offset: true }),
    /** The SHA-256 of the RFC 8785 form of the bundle without its seal. */
    bundle: z.string().length(64),
  })
  .meta({ title: 'citewire seal, version 1' });

/** All that is kept of one signed answer. */
export interface AnswerRecord {
  citewire: 'bundle';
  version: 1;
  task_id: string;
  message_id?: string;
  answer: string | null;
  envelopes: Record<string, unknown>[];
  report: Report;
  policy: Record<string, unknown>;
  captures: CapturePart[];
  consulted: z.infer<typeof consultedSchema>[];
  receipts: string[];
  tombstones: string[];
}

/** A record, sealed for a stranger to audit. */
export interface Bundle extends AnswerRecord {
  seal: string;
}

/** The record of a hop's answer. Its captures are those that travelled with it. */
export function recordOf({ taskId, messageId, text, data, report, captures }: Emission): AnswerRecord {
  // A hop puts its envelopes before its report, and an envelope may have any field, `citewire` too.
  const reportAt = data.findLastIndex((part) => isCitewireData(part) && part.citewire === 'report');
  const [envelopes, ours] = [data.slice(0, reportAt), data.slice(reportAt)] as Record<string, unknown>[][];
  if (taskId === undefined || reportAt < 0 || !envelopes || !ours) {
    throw new CitewireError('invalid_input', 'Only what `hop.answer` or `hop.send` returned can be recorded.');
  }
  const named = new Set(report.claims.map(({ envelope }) => envelope));
  const whole = new Map(captures.map(({ sha256, text }) => [sha256, text]));
  const parts = ours.filter(({ citewire }) => citewire === 'capture') as CapturePart[];
  return {
    citewire: 'bundle',
    version: 1,
    task_id: taskId,
    ...(messageId !== undefined && { message_id: messageId }),
    answer: text,
    // One that RFC 8785 cannot write has no id, so no receipt names it. Its verdict stays in the report.
    envelopes: named.has(undefined) ? envelopes.filter((envelope) => idOf(envelope)) : envelopes,
    report,
    policy: ours[0]?.policy as AnswerRecord['policy'],
    // A reference expires, and is a secret until then.
    captures: parts.map(({ reference: _, ...part }) => ({
      ...part,
      text: part.text ?? whole.get(part.capture.sha256),
    })),
    consulted: captures.map(({ url, sha256, complete }) => ({ url, sha256, complete })),
    receipts: ours.flatMap(({ citewire, jws }) => (citewire === 'receipt' ? (jws as string) : [])),
    tombstones: [],
  };
}

export async function sealBundle(record: AnswerRecord, signer: Signer, now = new Date()): Promise<Bundle> {
  // RFC 8785 has no form for half of a surrogate pair. UTF-8 gives it as U+FFFD, so no digest changes.
  const json = JSON.stringify(record).replace(/\\\\|\\ud[89a-f][\da-f]{2}/g, (found) =>
    found[1] === 'u' ? '\ufffd' : found,
  );
  const { seal: _, ...content } = JSON.parse(json) as Bundle;
  const seal = await signer.sign(SEAL_TYPE, { version: 1, signed_at: now.toISOString(), bundle: digestOf(content) });
  return { ...content, seal };
}

/** Throws unless a value says that it is a bundle of a version that this release reads. */
export function checkIsBundle(value: unknown): asserts value is Record<string, unknown> {
  if (!isRecord(value) || value.citewire !== 'bundle') {
    throw new CitewireError('invalid_input', 'It is not a bundle. `citewire export` writes one.');
  }
  if (value.version !== 1) {
    const message = `The bundle's version is ${describe(value.version)}, and this release reads version 1.`;
    throw new CitewireError('invalid_input', message);
  }
}

/** How many strings, names among them, stand in JSON text. */
function stringsWritten(json: string): number {
  let quotes = 0;
  for (let at = json.indexOf('"'); at >= 0; at = json.indexOf('"', at + 1)) {
    let start = at;
    while (json[start - 1] === '\\') start--;
    if ((at - start) % 2 === 0) quotes++;
  }
  return quotes / 2;
}

function stringsHeld(root: unknown): number {
  let strings = 0;
  for (const waiting = [root]; waiting.length > 0;) {
    const value = waiting.pop();
    if (typeof value === 'string') strings++;
    if (typeof value !== 'object' || value === null) continue;
    const members = Object.values(value);
    if (!Array.isArray(value)) strings += members.length;
    for (const member of members) waiting.push(member);
  }
  return strings;
}

/** Parses a bundle's text. A repeated name is refused: a reader would see one value, and the audit check the other. */
export function parseBundle(json: string): unknown {
  let value: unknown;
  try {
    // Some editors save a byte order mark, and `readFile` keeps it.
    value = JSON.parse(json.replace(/^\uFEFF/, ''));
  } catch (cause) {
    throw new CitewireError('invalid_input', `It is not a bundle: ${(cause as Error).message}.`, { cause });
  }
  if (stringsWritten(json) !== stringsHeld(value)) {
    throw new CitewireError('invalid_input', 'An object in it has the same name twice, so it was edited after export.');
  }
  return value;
}
