import type { Parcel } from '../../contract/parcel.js';
import { isRecord } from '../../contract/recognise.js';
import { holdsEnvelope } from '../../custody/envelopes-in.js';
import { defined, type Fields, field, list, record, records, string } from '../loose.js';

/** A message or artifact, in one form for v1.0, v0.3 and the SDK's objects. */
export interface Carrier {
  parts: Part[];
  metadata: unknown;
  /** The text of a user's message is an instruction, not an answer. */
  fromUser: boolean;
}

export type Part =
  { text: string; fromFile?: { name: string; isMarkdown: boolean } } | { data: unknown } | { file: string };

const USER_ROLES = new Set<unknown>(['user', 'ROLE_USER', 1]);
const WRAPPERS = ['task', 'message', 'artifactUpdate', 'statusUpdate'];

function readFile(bytes: unknown, mediaType = '', filename?: string): Part {
  const name = filename || mediaType || 'file';
  const isMarkdown = /^text\/(?:x-)?markdown\b/.test(mediaType) || /\.(?:md|markdown)$/i.test(name);
  const isText = isMarkdown || /^(?:text\/plain|application\/json)\b/.test(mediaType);
  if (!isText || !(typeof bytes === 'string' || bytes instanceof Uint8Array)) return { file: name };
  const text = new TextDecoder().decode(typeof bytes === 'string' ? Buffer.from(bytes, 'base64') : bytes);
  return { text, fromFile: { name, isMarkdown } };
}

export function readPart(written: Fields): Part[] {
  const { $case, value } = record(written.content);
  const part = typeof $case === 'string' ? { ...written, [$case]: value } : written;
  const parts: Part[] = [];
  if (typeof part.text === 'string') parts.push({ text: part.text });
  if (part.data !== undefined && part.data !== null) parts.push({ data: part.data });
  if (parts.length > 0) return parts;
  const file = record(part.file);
  const mediaType = field(part, 'mediaType') ?? field(file, 'mimeType');
  return [
    readFile(part.raw ?? file.bytes, string(mediaType), string(part.filename || file.name || part.url || file.uri)),
  ];
}

/** The AI SDK's messages have parts too, each with a `type`. */
const hasParts = ({ parts, role }: Fields) =>
  Array.isArray(parts) &&
  role !== 'assistant' &&
  !records(parts).some(({ type }) => /^(?:source|step|tool|reason)/.test(string(type) ?? ''));

const carrierOf = (value: Fields): Carrier => ({
  parts: records(value.parts).flatMap(readPart),
  metadata: value.metadata,
  fromUser: USER_ROLES.has(value.role),
});

const isTask = (value: Fields) => Array.isArray(value.artifacts) || (isRecord(value.status) && 'state' in value.status);

/** Takes off the wrapper of a stream event or of a SendMessage response. */
function unwrap(value: Fields): Fields {
  const { $case, value: payload } = record(value.payload);
  if (typeof $case === 'string') return record(payload);
  const inner = WRAPPERS.map((name) => record(field(value, name))).find(
    (each) => hasParts(each) || isTask(each) || each.artifact,
  );
  return inner && !isTask(value) ? inner : value;
}

export function isA2A(value: Fields): boolean {
  const event = unwrap(value);
  return hasParts(event) || isTask(event) || hasParts(record(event.artifact));
}

/** What one task, message or artifact answered. */
export interface Reply {
  /** The index of the value that first named it. */
  first: number;
  ids: Pick<Parcel, 'taskId' | 'messageId'>;
  carriers: Carrier[];
  /** The carriers that a receipt would be signed over. */
  delivered: Carrier[];
}

interface TaskState extends Pick<Reply, 'first' | 'ids'> {
  artifacts: Map<unknown, Carrier>;
  messages: Map<unknown, Carrier>;
  /** The envelopes of each status message, in order. */
  asides: Map<unknown, Carrier>;
}

export const dataOf = ({ parts }: Carrier): unknown[] => parts.flatMap((part) => ('data' in part ? part.data : []));

/** Beside artifacts, a status message is no part of the answer, but an envelope in it must not be lost. */
function envelopesOnly(message: Fields): Carrier {
  const data = dataOf(carrierOf(message));
  return {
    parts: data.filter(holdsEnvelope).map((each) => ({ data: each })),
    metadata: undefined,
    fromUser: false,
  };
}

/**
 * Replays tasks, messages, artifacts and stream events, and returns what each task answered: its artifacts, or with
 * none its agent's messages. A message or artifact outside any task is an answer of its own.
 */
export function answersOf(values: Fields[]): Reply[] {
  const tasks = new Map<unknown, TaskState>();
  const taskOf = (id: unknown, first: number, ids: Reply['ids']) => {
    const task = tasks.get(id) ?? {
      first,
      ids: defined(ids),
      artifacts: new Map(),
      messages: new Map(),
      asides: new Map(),
    };
    tasks.set(id, task);
    return task;
  };
  const store = ({ artifacts }: TaskState, artifact: Fields, append = false) => {
    const id = field(artifact, 'artifactId') || artifact;
    const [earlier, chunk] = [artifacts.get(id), carrierOf(artifact)];
    if (!append || !earlier) return void artifacts.set(id, chunk);
    for (const part of chunk.parts) earlier.parts.push(part);
    earlier.metadata = { ...record(earlier.metadata), ...record(chunk.metadata) };
  };
  for (const [at, event] of values.map(unwrap).entries()) {
    if (hasParts(event)) {
      store(taskOf(at, at, { messageId: string(field(event, 'messageId')) }), event);
      continue;
    }
    const taskId = string(field(event, 'taskId') ?? event.id);
    const task = taskOf(taskId ?? at, at, { taskId });
    if (isRecord(event.artifact)) store(task, event.artifact, event.append === true);
    // Within one task no artifact replaces another, even under the same id.
    const seen = new Set<unknown>();
    for (const artifact of records(event.artifacts)) {
      store(task, seen.has(field(artifact, 'artifactId')) ? { ...artifact, artifactId: artifact } : artifact);
      seen.add(field(artifact, 'artifactId'));
    }
    const said = record(record(event.status).message);
    if (isRecord(event.status)) task.asides.set(field(said, 'messageId') || said, envelopesOnly(said));
    for (const message of records([...list(event.history), record(event.status).message])) {
      if (!USER_ROLES.has(message.role)) task.messages.set(field(message, 'messageId') || message, carrierOf(message));
    }
  }
  return Array.from(tasks.values(), ({ first, ids, artifacts, messages, asides }) => {
    const own = Array.from((artifacts.size > 0 ? artifacts : messages).values());
    if (artifacts.size === 0) return { first, ids, carriers: own, delivered: own.slice(-1) };
    const aside = Array.from(asides.values());
    return { first, ids, carriers: [...own, ...aside], delivered: [...own, ...aside.slice(-1)] };
  });
}
