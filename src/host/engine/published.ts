import { randomUUID } from 'node:crypto';
import { Artifact, Message, type Part, Role, type Task, TaskState, type TaskStatus } from '@a2a-js/sdk';
import type { AgentExecutionEvent } from '@a2a-js/sdk/server';
import { type ArtifactHead, type Chunk, hostStatus, type JsonObject, type LogEvent, type Status } from './events.js';
import { mergeChunks } from './merge-chunks.js';
import type { TaskView } from './task-view.js';

/** Copied, since the executor may go on to change its object. */
function copyOf(metadata: JsonObject | undefined): JsonObject | undefined {
  return metadata && Object.keys(metadata).length > 0 ? JSON.parse(JSON.stringify(metadata)) : undefined;
}

function checkParts(parts: readonly Part[] | undefined): void {
  for (const part of parts ?? []) {
    const { $case, value } = part.content ?? {};
    const isText = ($case === 'text' || $case === 'url') && typeof value === 'string';
    if (isText || ($case === 'raw' && value instanceof Uint8Array) || ($case === 'data' && value !== undefined))
      continue;
    throw new TypeError('A published part has no valid content. Build parts with Part.fromJSON.');
  }
}

/** The ids are the host's, whatever the executor wrote. */
function messageOf(message: Message, contextId: string, taskId: string): { messageId: string; body: string } {
  checkParts(message.parts);
  const messageId = message.messageId || randomUUID();
  const role = message.role === Role.ROLE_USER ? Role.ROLE_USER : Role.ROLE_AGENT;
  return { messageId, body: JSON.stringify(Message.toJSON({ ...message, messageId, role, contextId, taskId })) };
}

function statusOf(view: TaskView, status: TaskStatus | undefined, metadata: JsonObject | undefined): Status {
  const state = status?.state;
  if (!Number.isInteger(state) || !state || state < 0 || state > TaskState.TASK_STATE_AUTH_REQUIRED) {
    throw new TypeError(`A published status has no valid state: ${state}.`);
  }
  const message = status.message ? messageOf(status.message, view.contextId, view.id) : undefined;
  // The host's clock orders listings, so it stamps every status.
  return {
    kind: 'status',
    state,
    at: Date.now(),
    metadata: copyOf(metadata),
    messageId: message?.messageId,
    body: message?.body ?? '',
  };
}

function chunkOf(artifact: Artifact | undefined): Chunk {
  if (!artifact?.artifactId) throw new TypeError('A published artifact has no artifactId.');
  checkParts(artifact.parts);
  const {
    parts = [],
    artifactId,
    name,
    description,
    metadata,
    extensions,
  } = Artifact.toJSON(artifact) as ArtifactHead & { parts?: unknown[] };
  const head = { artifactId, name, description, metadata: copyOf(metadata), extensions: extensions?.slice() };
  const body = JSON.stringify(parts).slice(1, -1);
  return { kind: 'artifact', artifact: head, append: undefined, lastChunk: undefined, metadata: undefined, body };
}

function addsTo(known: Chunk, chunk: Chunk): boolean {
  const headOf = ({ artifact }: Chunk) => JSON.stringify(artifact);
  return known.body !== chunk.body || headOf(mergeChunks([known, chunk])) !== headOf(known);
}

/** A whole Task is recorded as what it adds, so that publishing it again repeats nothing. */
function eventsOfTask(view: TaskView, task: Task): LogEvent[] {
  const history = task.history ?? [];
  const lastKnown = view.status ? -1 : history.findLastIndex(({ messageId }) => view.hasMessage(messageId));
  const events: LogEvent[] = history.flatMap((message, index) =>
    view.hasMessage(message.messageId)
      ? []
      : { kind: 'history', earlier: index < lastKnown, ...messageOf(message, view.contextId, message.taskId) },
  );
  for (const chunk of (task.artifacts ?? []).map(chunkOf)) {
    const known = view.artifacts.get(chunk.artifact.artifactId);
    if (!known || addsTo(mergeChunks(known), chunk)) events.push(chunk);
  }
  const status = task.status?.state ? task.status : { state: TaskState.TASK_STATE_SUBMITTED };
  return [...events, statusOf(view, status as TaskStatus, task.metadata)];
}

/**
 * What to record for an event that an executor published. Throws if the event is not valid. `pause` is the status that
 * the caller's message answered, if it resumed the task.
 */
export function eventsOf(view: TaskView, published: AgentExecutionEvent, pause: Status | undefined): LogEvent[] {
  const opening = view.status ? [] : [hostStatus(view, TaskState.TASK_STATE_SUBMITTED)];
  switch (published.kind) {
    case 'task': {
      const events = eventsOfTask(view, published.data);
      const { state, metadata } = events.at(-1) as Status;
      // The SDK has every turn begin with the Task. That is no step back, nor, when it is a mere echo, a new pause.
      const isOld = state === TaskState.TASK_STATE_SUBMITTED || isEcho(published, pause);
      if (!view.status || !isOld) return events;
      return view.hasMetadata(metadata)
        ? events.slice(0, -1)
        : events.with(-1, { ...view.status, at: Date.now(), metadata });
    }
    case 'statusUpdate':
      return [...opening, statusOf(view, published.data.status, published.data.metadata)];
    case 'artifactUpdate': {
      const { artifact, append, lastChunk, metadata } = published.data;
      const chunk = chunkOf(artifact);
      chunk.append = append || undefined;
      chunk.lastChunk = lastChunk || undefined;
      chunk.metadata = copyOf(metadata);
      return [...opening, chunk];
    }
    case 'message': {
      if (!view.status) return [{ kind: 'reply', body: messageOf(published.data, view.contextId, '').body }];
      // A message ends the agent's turn. A task that was paused goes on waiting, and any other has its answer.
      const state = pause?.state ?? TaskState.TASK_STATE_COMPLETED;
      return [statusOf(view, { state, message: published.data, timestamp: undefined }, undefined)];
    }
    default:
      throw new TypeError('A published event is of no known kind. Build events with AgentEvent.');
  }
}

/** Whether an executor published the Task with the very status that it was handed. */
export function isEcho(published: AgentExecutionEvent, pause: Status | undefined): boolean {
  const status = published.kind === 'task' ? published.data.status : undefined;
  return pause !== undefined && status?.state === pause.state && Date.parse(status.timestamp ?? '') === pause.at;
}
