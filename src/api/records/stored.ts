import { CitewireError } from '../../contract/errors.js';
import type { Emission } from '../../contract/hop.js';
import { sourceKey } from '../../contract/url.js';
import { type AnswerRecord, recordOf } from '../../custody/bundle.js';
import { type CapturePart, capturePartOf } from '../../custody/capture-part.js';
import { sha256 } from '../../custody/digest.js';
import { namesOf, SourceNames } from '../../custody/source-names.js';
import type { RecordRow } from '../../store/records/reads.js';
import type { Owner } from '../../store/records/schema.js';
import type { NewRecord } from '../../store/records/writes.js';

/** An answer as its operator keeps it. */
export interface Kept {
  record: AnswerRecord;
  /** The captures that the hop read and that did not travel whole. */
  withheld: CapturePart[];
}

/** A capture whose text and regions are blobs. */
type Shelved = Omit<CapturePart, 'text'> & { text?: true; regions?: string };

/** A row's body: all but the blobs. */
export interface Body {
  version: 1;
  record: Omit<AnswerRecord, 'captures'> & { captures: Shelved[] };
  withheld: Shelved[];
  /** Its task was over when it was signed. The log tells the same, but may expire first. */
  lost?: true;
}

/** Another agent may choose a message's id. PostgreSQL would refuse a NUL or a long key, and the whole commit with it. */
const INDEXABLE = /^\P{Cc}{1,512}$/u;

/** What the database names a source by. */
export const sourceDigest = (url: string): string => sha256(sourceKey(url));

export const sourceNamesIn = ({ record, withheld }: Kept | Body): SourceNames =>
  new SourceNames([...record.captures, ...withheld], record.consulted);

export function keptOf(emission: Emission): Kept {
  const record = recordOf(emission);
  const travelled = new Set(record.captures.map(({ capture }) => capture.sha256));
  return { record, withheld: emission.captures.filter(({ sha256 }) => !travelled.has(sha256)).map(capturePartOf) };
}

export function rowOf(
  { record, withheld }: Kept,
  { receipt, tenant, caller, signedAt }: Pick<RecordRow, 'receipt' | 'tenant' | 'caller' | 'signedAt'>,
  lost?: true,
): NewRecord {
  const blobs = new Map<string, unknown>();
  const shelve = ({ text, capture: { regions, ...capture }, ...part }: CapturePart): Shelved => {
    // The prefix keeps a list of regions apart from a text that spells one.
    const regionsDigest = regions && `r${sha256(JSON.stringify(regions))}`;
    if (regionsDigest) blobs.set(regionsDigest, regions);
    if (text !== undefined) blobs.set(capture.sha256, text);
    return { ...part, capture, text: text === undefined ? undefined : true, regions: regionsDigest };
  };
  const body: Body = {
    version: 1,
    record: { ...record, captures: record.captures.map(shelve) },
    withheld: withheld.map(shelve),
    lost,
  };
  const urls = new Set([
    ...record.report.claims.flatMap(({ sources }) => sources.map(({ url }) => url)),
    ...[...record.captures, ...withheld].flatMap(({ capture }) => namesOf(capture)),
  ]);
  return {
    receipt,
    tenant,
    caller,
    signedAt,
    taskId: record.task_id,
    messageId: record.message_id && INDEXABLE.test(record.message_id) ? record.message_id : null,
    body: JSON.stringify(body),
    sources: [...urls].map(sourceDigest),
    blobs,
  };
}

export function rowOfAnswer(emission: Emission, { tenant, caller }: Owner, lost?: true): NewRecord {
  const signedAt = Date.parse(emission.report.custody?.hops.at(-1)?.signed_at ?? '') || Date.now();
  return rowOf(keptOf(emission), { receipt: emission.receipt, tenant, caller, signedAt }, lost);
}

export function bodyOf(row: RecordRow): Body {
  const body: Body = JSON.parse(row.body);
  if (body.version === 1) return body;
  throw new CitewireError(
    'invalid_input',
    `The record of task ${row.taskId} is from a later release. Upgrade citewire.`,
  );
}

export function keptIn(row: RecordRow, blobs: ReadonlyMap<string, string>): Kept {
  const blob = (digest: string) => {
    const json = blobs.get(digest);
    if (json === undefined)
      throw new CitewireError('invalid_input', `A capture of task ${row.taskId} has just been erased.`);
    return JSON.parse(json);
  };
  const restore = ({ text, regions, capture, ...part }: Shelved): CapturePart => ({
    ...part,
    capture: { ...capture, ...(regions && { regions: blob(regions) }) },
    ...(text && { text: blob(capture.sha256) }),
  });
  const { record, withheld } = bodyOf(row);
  return { record: { ...record, captures: record.captures.map(restore) }, withheld: withheld.map(restore) };
}
