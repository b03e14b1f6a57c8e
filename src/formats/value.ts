import type { Delivery } from '../contract/claim.js';
import { isRecord } from '../contract/recognise.js';
import type { Location } from '../contract/report.js';
import { isA2A } from './a2a/replay.js';
import {
  checkNesting,
  type Entry,
  entriesIn,
  entryOf,
  importAnswer,
  isProtocolData,
  isSignedEvidence,
  withEntries,
} from './entries.js';
import { checkLimit } from './limits.js';
import { type Fields, list, preview, record, string } from './loose.js';
import { joinStreams } from './providers/streams.js';
import { type Item, invalidClaim, mergeSubmissions, unreadable } from './submission.js';

const NOT_ANSWERS = /^(?:user|system|developer|tool|human|(?:Human|System|Tool)Message)$/;
/** The keys under which people and APIs wrap a list. */
const LISTS = ['envelopes', 'claims', 'tasks', 'messages', 'citations', 'items', 'data', 'results', 'rows'];
const SHAPES =
  'an envelope, a "claim" with a "url", an A2A message, artifact or task, or the response of a model provider';

/** A message's content blocks, given without the message. */
export const isContent = (values: unknown[]): boolean =>
  values.some((each) => record(each).type === 'text') &&
  values.every((each) => string(record(each).type) && !('claim' in record(each)));

/** Takes off what only wraps a message: a JSON-RPC frame, a batch result, LangChain's serialised forms. */
function unwrap(value: unknown): unknown {
  if (!isRecord(value)) return Array.isArray(value) && isContent(value) ? { content: value } : value;
  if (value.jsonrpc) return value.result ?? value.params ?? value;
  if (value.lc && isRecord(value.kwargs)) return { ...value.kwargs, role: list(value.id).at(-1) };
  if (typeof value.type === 'string' && 'content' in record(value.data))
    return { ...record(value.data), role: value.type };
  if (value.custom_id) return record(value.response).body ?? record(value.result).message ?? value;
  return value;
}

function whyUnreadable(value: unknown): string {
  const { error, summary } = record(value);
  if (error) return `this is an error, not an answer: ${preview(record(error).message ?? error)}`;
  if ('verified' in record(summary)) return 'this is a report. Give the answer or the envelopes that it was made from.';
  const keys = Object.keys(record(value)).slice(0, 8);
  return `expected ${SHAPES}, but found ${keys.length > 0 ? `an object with ${keys.map(preview).join(', ')}` : preview(value)}.`;
}

const itemsOf = (values: unknown[], location?: Location) => values.map((value) => ({ value, location }));

/** What one object holds, or undefined if it has no known shape. */
async function importObject(value: Fields, location?: Location): Promise<Delivery | undefined> {
  if (isProtocolData(value)) return { claims: [] };
  if (NOT_ANSWERS.test(string(value.role ?? value.type) ?? '')) {
    return {
      claims: [],
      skipped: [{ text: preview(value.content ?? value.parts), reason: 'instruction', ...location }],
    };
  }
  if ('verified' in record(value.summary)) return undefined;
  const name = LISTS.find((each) => Array.isArray(value[each]));
  const listed =
    name === 'envelopes' ? list(value.envelopes).map((envelope) => ({ envelope })) : list(value[name ?? '']);
  const text = string(value.answer ?? value.text);
  // The output of `ask`, and its kin: an answer with its claims listed beside it.
  if (text && (name === 'envelopes' || name === 'claims' || entriesIn(listed, location).length > 0)) {
    const answer = new (await import('./providers/answer.js')).Answer();
    answer.append(text);
    return withEntries((await importItems(itemsOf(listed, location))).claims, await importAnswer(answer, location));
  }
  const { readProviderResponse } = await import('./providers/index.js');
  const answers = readProviderResponse(text ? { ...value, text } : value);
  if (answers) return mergeSubmissions(await Promise.all(answers.map((answer) => importAnswer(answer, location))));
  return name ? importItems(itemsOf(listed, location)) : undefined;
}

async function importCompound(value: unknown, location?: Location): Promise<Delivery | undefined> {
  if (Array.isArray(value)) return importItems(itemsOf(value, location));
  return isRecord(value) ? importObject(value, location) : undefined;
}

async function importEvents(events: Item[]): Promise<Delivery> {
  const { importA2A } = await import('./a2a/import.js');
  return importA2A(
    events.map(({ value }) => value as Fields),
    (event) => events[event]?.location,
  );
}

/** Imports values in order. Among several, one that cannot be read becomes a claim that fails; `alone`, it throws. */
export async function importItems(items: Item[], alone = false): Promise<Delivery> {
  checkLimit('claims', items.length);
  // Neighbours of one kind are gathered: stream events belong together, and entries are many.
  const runs: { entries?: Entry[]; events?: Item[]; submission?: Delivery }[] = [];
  const addEntry = (entry: Entry) => runs.at(-1)?.entries?.push(entry) ?? runs.push({ entries: [entry] });
  for (const { value: written, location, invalid } of joinStreams(items, alone)) {
    checkNesting(written);
    const value = unwrap(written);
    const entry = invalid ?? entryOf(value, location);
    if (entry) addEntry(entry);
    else if (isRecord(value) && isA2A(value)) {
      if (!runs.at(-1)?.events?.push({ value, location })) runs.push({ events: [{ value, location }] });
    } else {
      const submission = await importCompound(value, location);
      if (submission) runs.push({ submission });
      else if (alone) throw unreadable(whyUnreadable(value), location);
      else addEntry(invalidClaim(preview(written), `The item could not be read: ${whyUnreadable(value)}`, location));
    }
  }
  const submissions: Delivery[] = [];
  for (const { entries = [], events, submission = { claims: entries } } of runs) {
    submissions.push(events ? await importEvents(events) : submission);
  }
  // What `citewire capture` or a hop in process gives is a parcel with no message around it.
  const data = items.map(({ value }) => value);
  if (data.some(isSignedEvidence)) submissions.push({ claims: [], parcels: [{ text: '', data }] });
  return mergeSubmissions(submissions);
}
