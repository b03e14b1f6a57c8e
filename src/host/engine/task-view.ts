import { isDeepStrictEqual } from 'node:util';
import { type Task, TaskState } from '@a2a-js/sdk';
import { taskFromWire } from '../protocol/codec.js';
import { artifactJson, type Chunk, type LogEvent, type Status, statusJson, type TaskIds } from './events.js';
import { mergeChunks } from './merge-chunks.js';

export interface ViewOptions {
  historyLength?: number | undefined;
  /** `always` gives an empty list where there are none. */
  artifacts?: 'never' | 'always';
}

/** A task as its events so far leave it. Applying an event takes the same time however many came before. */
export class TaskView implements TaskIds {
  readonly id: string;
  readonly contextId: string;
  /** The number of the last event applied. */
  seq = 0;
  /** Undefined while there is no task. */
  status: Status | undefined;
  /** The message that the agent gave in place of a task. */
  reply: string | undefined;
  readonly artifacts = new Map<string, Chunk[]>();
  readonly #history: string[] = [];
  readonly #messageIds = new Set<string>();
  #lastReceived = 0;
  #metadata: Map<string, unknown> | undefined;

  constructor({ id, contextId }: TaskIds, events: readonly LogEvent[] = []) {
    this.id = id;
    this.contextId = contextId;
    for (const event of events) this.apply(event);
  }

  get state(): TaskState {
    return this.status?.state ?? TaskState.TASK_STATE_UNSPECIFIED;
  }

  hasMessage(messageId: string): boolean {
    return this.#messageIds.has(messageId);
  }

  /** Whether the task's metadata already has all of this. */
  hasMetadata(metadata: object = {}): boolean {
    return Object.entries(metadata).every(([key, value]) => isDeepStrictEqual(this.#metadata?.get(key), value));
  }

  apply(event: LogEvent): void {
    this.seq += 1;
    switch (event.kind) {
      case 'received':
        this.#lastReceived = this.#history.length;
        this.#remember(event.messageId, event.body);
        break;
      case 'history':
        this.#remember(event.messageId, event.body, event.earlier ? this.#lastReceived++ : undefined);
        break;
      case 'status':
        this.status = event;
        if (event.messageId && !this.hasMessage(event.messageId)) this.#remember(event.messageId, event.body);
        this.#addMetadata(event.metadata);
        break;
      case 'artifact': {
        const chunks = event.append && this.artifacts.get(event.artifact.artifactId);
        if (chunks) chunks.push(event);
        else this.artifacts.set(event.artifact.artifactId, [event]);
        this.#addMetadata(event.metadata);
        break;
      }
      case 'withdrawn':
        this.artifacts.delete(event.artifactId);
        break;
      case 'reply':
        this.reply = event.body;
        break;
    }
  }

  /** The Task as wire JSON. */
  json({ historyLength, artifacts }: ViewOptions = {}): string {
    let json = `{"id":"${this.id}","contextId":${JSON.stringify(this.contextId)}`;
    if (this.status) json += `,"status":${statusJson(this.status)}`;
    if (artifacts === 'always' || (artifacts !== 'never' && this.artifacts.size > 0)) {
      const whole = [...this.artifacts.values()].map(mergeChunks);
      json += `,"artifacts":[${whole.map(({ artifact, body }) => artifactJson(artifact, body)).join(',')}]`;
    }
    if (historyLength !== 0) json += `,"history":[${this.#history.slice(-(historyLength ?? 0)).join(',')}]`;
    if (this.#metadata) json += `,"metadata":${JSON.stringify(Object.fromEntries(this.#metadata))}`;
    return `${json}}`;
  }

  /** A copy for an executor. */
  toTask(): Task {
    return taskFromWire(JSON.parse(this.json()));
  }

  #remember(messageId: string, message: string, position = this.#history.length): void {
    this.#messageIds.add(messageId);
    this.#history.splice(position, 0, message);
  }

  #addMetadata(metadata: object | undefined): void {
    if (!metadata) return;
    this.#metadata ??= new Map();
    for (const [key, value] of Object.entries(metadata)) this.#metadata.set(key, value);
  }
}
