import type { Claim, OfferedEnvelope, Submission } from '../contract/claim.js';
import { isCitationRequest, isCitewireData, isRecord, looksLikeEnvelope } from '../contract/recognise.js';
import type { Location, Skipped } from '../contract/report.js';
import { answersOf, type Carrier, isA2A } from './a2a.js';
import { isClaimRow, readClaimRow } from './claim-list.js';
import { checkLimit } from './limits.js';
import { type Fields, list, record, string } from './loose.js';
import type { AnnotatedText, ProseSubmission } from './markdown/index.js';
import { Answer } from './providers/answer.js';
import { readExtensions } from './providers/extensions.js';
import { readProviderResponse } from './providers/index.js';
import { invalidClaim, mergeSubmissions, unreadable } from './submission.js';

/** A JSON value and where it stood, or a line that was not JSON. */
export type Item = { value: unknown; location?: Location } | { invalid: Claim };

type Entry = Claim | OfferedEnvelope;

const NOT_ANSWERS = new Set<unknown>([
  'user',
  'system',
  'developer',
  'tool',
  'human',
  'HumanMessage',
  'SystemMessage',
  'ToolMessage',
]);
const LISTS = ['envelopes', 'claims', 'tasks', 'messages', 'citations', 'items', 'data', 'results'];
const SHAPES =
  'an envelope, a claim with a "claim" and a "url", an A2A message, artifact or task, or a response of a model provider';

const isProtocolData = (value: unknown): boolean => isCitewireData(value) || isCitationRequest(value);
const shown = (value: unknown) => JSON.stringify(value) ?? String(value);

/** Refuses what would overflow the stack of whoever walks it next. A value that contains itself ends here too. */
function checkNesting(value: unknown, depth = 1): void {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return;
  checkLimit('nesting', depth);
  for (const each of Array.isArray(value) ? value : Object.values(value)) checkNesting(each, depth + 1);
}

function entryOf(value: unknown, location?: Location): Entry | undefined {
  if (looksLikeEnvelope(value)) return { envelope: value, ...(location && { location }) };
  if (!isRecord(value)) return undefined;
  if ('envelope' in value) return { envelope: value.envelope, ...(location && { location }) };
  return isClaimRow(value) && !Array.isArray(value.claims) ? readClaimRow(value, location) : undefined;
}

/** The envelopes and claims of a data part, wherever a bridge has put them. */
function entriesIn(data: unknown, location: Location | undefined, found: Entry[]): void {
  if (isCitewireData(data)) return;
  const entry = looksLikeEnvelope(data) || string(record(data).claim) ? entryOf(data, location) : undefined;
  if (entry) found.push(entry);
  else for (const each of isRecord(data) ? Object.values(data) : list(data)) entriesIn(each, location, found);
}

async function importProse(text: AnnotatedText | Answer, location?: Location): Promise<ProseSubmission> {
  if (text.text.trim() === '') return { claims: [] };
  const { importAnnotated } = await import('./markdown/index.js');
  const prose = importAnnotated(text, location);
  // A line of the answer is not a line of the JSON file that holds it.
  for (const place of location?.line
    ? [...prose.claims.map((claim) => claim.location), ...(prose.skipped ?? [])]
    : []) {
    if (place) place.line = location?.line;
  }
  return text instanceof Answer && text.carried.length > 0 ? { ...prose, carried: text.carried } : prose;
}

/** Text beside envelopes is checked against them; text alone stands on its own citations. */
function withEntries(entries: Entry[], prose: Submission): Submission {
  if (entries.length === 0) return prose;
  return { ...prose, claims: entries, ...(prose.claims.length > 0 && { answerClaims: prose.claims as Claim[] }) };
}

/** A bridge that has only text parts may send an envelope as its JSON. */
function parsedEnvelopes(text: string): unknown {
  if (!/^\s*[[{]/.test(text) || !text.includes('"claim"')) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

async function importCarriers(carriers: Carrier[], location?: Location): Promise<Submission> {
  const entries: Entry[] = [];
  const texts: Submission[] = [];
  const skipped: Skipped[] = [];
  for (const { parts, metadata, fromUser } of carriers) {
    const answer = new Answer();
    const blocks = [];
    for (const part of parts) {
      const count = entries.length;
      const data = 'data' in part ? part.data : 'text' in part ? parsedEnvelopes(part.text) : undefined;
      checkNesting(data);
      entriesIn(data, location, entries);
      if (!('text' in part) || entries.length > count) answer.endParagraph();
      if (entries.length > count || isProtocolData(data)) continue;
      if ('file' in part) skipped.push({ text: part.file, reason: 'file part', ...location });
      else if ('data' in part) skipped.push({ text: shown(data).slice(0, 200), reason: 'data part', ...location });
      else if (fromUser) skipped.push({ text: part.text, reason: 'instruction', ...location });
      else blocks.push(answer.append(part.text));
    }
    readExtensions(metadata, blocks, answer);
    texts.push(await importProse(answer, location));
  }
  return withEntries(entries, mergeSubmissions([...texts, { claims: [], skipped }]));
}

/** Takes off what only wraps a message: a JSON-RPC frame, a batch result, LangChain's serialised forms. */
function unwrap(value: Fields, location?: Location): unknown {
  if (isRecord(value.error) && (value.jsonrpc || value.type === 'error' || Object.keys(value).length === 1)) {
    throw unreadable(
      `this is an error response, not an answer: ${shown(value.error.message ?? value.error)}`,
      location,
    );
  }
  if (value.jsonrpc) return value.result ?? value.params;
  if (value.lc && isRecord(value.kwargs)) return { ...value.kwargs, role: list(value.id).at(-1) };
  if (typeof value.type === 'string' && 'content' in record(value.data))
    return { ...record(value.data), role: value.type };
  if (value.custom_id) return record(value.response).body ?? record(value.result).message ?? value;
  return value;
}

/** The submissions in one object, or undefined if it has no known shape. */
async function importObject(value: Fields, location?: Location): Promise<Submission | undefined> {
  if (isProtocolData(value)) return { claims: [] };
  if (NOT_ANSWERS.has(value.role ?? value.type)) {
    return {
      claims: [],
      skipped: [{ text: shown(value.content ?? value.parts).slice(0, 200), reason: 'instruction', ...location }],
    };
  }
  if (isRecord(value.summary) && 'verified' in value.summary) {
    throw unreadable('this is a report. Give the answer or the envelopes that it was made from.', location);
  }
  const answers = value.envelopes ? undefined : readProviderResponse(value);
  if (answers) return mergeSubmissions(await Promise.all(answers.map((answer) => importProse(answer, location))));
  const text = string(value.answer);
  const name = LISTS.find((each) => Array.isArray(value[each]) && (!text || /envelopes|claims/.test(each)));
  if (!name) return text ? importProse(readProviderResponse({ ...value, text })?.[0] as Answer, location) : undefined;
  const listed = await importItems(
    list(value[name]).map((each) => ({ value: name === 'envelopes' ? { envelope: each } : each, location })),
  );
  return text ? withEntries(listed.claims, await importProse({ text }, location)) : listed;
}

/** A message's content blocks, given without the message. */
const isContent = (values: unknown[]) =>
  values.some((each) => record(each).type === 'text') && values.every((each) => string(record(each).type));

/** Imports values in order. Among several, one that cannot be read becomes a claim that fails. */
export async function importItems(items: Item[], alone = false): Promise<Submission> {
  checkLimit('claims', items.length);
  const submissions: Submission[] = [];
  let entries: Entry[] = [];
  let events: Fields[] = [];
  let eventsAt: Location | undefined;
  const flushEntries = () => {
    if (entries.length > 0) submissions.push({ claims: entries });
    entries = [];
  };
  const flushEvents = async () => {
    for (const carriers of answersOf(events)) submissions.push(await importCarriers(carriers, eventsAt));
    events = [];
  };
  for (const item of items) {
    const location = 'invalid' in item ? undefined : item.location;
    const written = 'invalid' in item ? undefined : item.value;
    checkNesting(written);
    let entry = 'invalid' in item ? item.invalid : entryOf(written, location);
    if (!entry) {
      let value = written;
      try {
        if (isRecord(written)) value = unwrap(written, location);
        if (Array.isArray(value) && isContent(value)) value = { content: value };
        if (isRecord(value) && isA2A(value)) {
          flushEntries();
          if (events.push(value) === 1) eventsAt = location;
          continue;
        }
        const submission = Array.isArray(value)
          ? await importItems(value.map((each) => ({ value: each, location })))
          : isRecord(value) && (await importObject(value, location));
        if (!submission) throw unreadable(`expected ${SHAPES}, but found ${describe(value)}.`, location);
        await flushEvents();
        flushEntries();
        submissions.push(submission);
        continue;
      } catch (error) {
        if (alone || (error as { code?: string }).code !== 'invalid_input') throw error;
        entry = invalidClaim(shown(written), (error as Error).message, location);
      }
    }
    if (events.length > 0) await flushEvents();
    entries.push(entry);
  }
  await flushEvents();
  flushEntries();
  return mergeSubmissions(submissions);
}

function describe(value: unknown): string {
  if (!isRecord(value)) return shown(value).slice(0, 60);
  const keys = Object.keys(value).slice(0, 8);
  return keys.length > 0
    ? `an object with ${keys.map((key) => shown(key.slice(0, 40))).join(', ')}`
    : 'an empty object';
}
