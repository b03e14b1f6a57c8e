import { randomUUID } from 'node:crypto';
import { TaskState, taskStateToJSON } from '@a2a-js/sdk';

// The events of a task's log. Content stays as JSON text, in `body`, from the moment that it is received or published:
// nobody can change it afterwards, and replies are put together without parsing or copying it.

export type JsonObject = { [key: string]: unknown };

/** A caller's message, with all else that running the executor on it again would need. */
export interface Received {
  kind: 'received';
  messageId: string;
  configuration?: JsonObject | undefined;
  metadata?: JsonObject | undefined;
  extensions?: string[] | undefined;
  version: string;
  rerunnable: boolean;
  body: string;
}

/** A new status. The first one makes the log a task. `body` is its message, or ''. */
export interface Status {
  kind: 'status';
  state: TaskState;
  at: number;
  messageId?: string | undefined;
  metadata?: JsonObject | undefined;
  body: string;
}

export interface ArtifactHead {
  artifactId: string;
  name?: string;
  description?: string;
  metadata?: JsonObject;
  extensions?: string[];
}

/** An artifact, or a chunk of one. `body` is its parts, without the brackets around them. */
export interface Chunk {
  kind: 'artifact';
  artifact: ArtifactHead;
  append?: true | undefined;
  lastChunk?: true | undefined;
  metadata?: JsonObject | undefined;
  body: string;
}

export type LogEvent =
  | Received
  | Status
  | Chunk
  /** A message that the agent put in the history, `earlier` than the one that it is answering or after it. */
  | { kind: 'history'; messageId: string; earlier: boolean; body: string }
  /** The agent answered with a message, and there is no task. */
  | { kind: 'reply'; body: string }
  /** The executor returned while the task waits for authorisation, so streams have nothing more to wait for. */
  | { kind: 'idle'; body: '' }
  /** The executor is run again after a crash. */
  | { kind: 'rerun'; body: '' }
  /** A rerun did not produce this artifact of the attempt before. */
  | { kind: 'withdrawn'; artifactId: string; body: '' };

/** JSON text holds no raw tab or line break, so these can part an event's halves, and one event from the next. */
export function encodeEvent(event: LogEvent): string {
  return `${JSON.stringify({ ...event, body: undefined })}\t${event.body}`;
}

export function decodeEvent(line: string): LogEvent {
  const tab = line.indexOf('\t');
  const event = JSON.parse(line.slice(0, tab));
  event.body = line.slice(tab + 1);
  return event;
}

export const TERMINAL_STATES: readonly TaskState[] = [
  TaskState.TASK_STATE_COMPLETED,
  TaskState.TASK_STATE_FAILED,
  TaskState.TASK_STATE_CANCELED,
  TaskState.TASK_STATE_REJECTED,
];

export const isTerminal = (state: TaskState): boolean => TERMINAL_STATES.includes(state);
export const isPaused = (state: TaskState): boolean =>
  state === TaskState.TASK_STATE_INPUT_REQUIRED || state === TaskState.TASK_STATE_AUTH_REQUIRED;
/** Whether the agent owes the task nothing for now. */
export const isAtRest = (state: TaskState): boolean => isTerminal(state) || isPaused(state);

export interface TaskIds {
  readonly id: string;
  readonly contextId: string;
}

/** A status that the host gives a task, with its reason if there is one. */
export function hostStatus({ id, contextId }: TaskIds, state: TaskState, reason?: string): Status {
  if (reason === undefined) return { kind: 'status', state, at: Date.now(), body: '' };
  const messageId = randomUUID();
  const message = { messageId, contextId, taskId: id, role: 'ROLE_AGENT', parts: [{ text: reason }] };
  return { kind: 'status', state, at: Date.now(), messageId, body: JSON.stringify(message) };
}

export function statusJson({ state, at, body }: Status): string {
  return `{"state":"${taskStateToJSON(state)}",${body && `"message":${body},`}"timestamp":"${new Date(at).toISOString()}"}`;
}

export function artifactJson(head: ArtifactHead, parts: string): string {
  return `${JSON.stringify(head).slice(0, -1)},"parts":[${parts}]}`;
}

/** The StreamResponse that tells subscribers of an event, if it is one that they hear of. */
export function updateJson({ id, contextId }: TaskIds, event: LogEvent): string | undefined {
  if (event.kind === 'status') {
    const head = JSON.stringify({ taskId: id, contextId, metadata: event.metadata });
    return `{"statusUpdate":${head.slice(0, -1)},"status":${statusJson(event)}}}`;
  }
  if (event.kind !== 'artifact') return undefined;
  const { append, lastChunk, metadata } = event;
  const head = JSON.stringify({ taskId: id, contextId, append, lastChunk, metadata });
  return `{"artifactUpdate":${head.slice(0, -1)},"artifact":${artifactJson(event.artifact, event.body)}}}`;
}
