import { isDeepStrictEqual } from 'node:util';
import { type Part, type StreamResponse, type Task, TaskState, type TaskStatus } from '@a2a-js/sdk';
import { isAtRest, isTerminal } from '../engine/events.js';

const isSamePart = (a: Part, b: Part | undefined) => isDeepStrictEqual(a.content, b?.content);
const gistOf = (status: TaskStatus | undefined) => [status?.state, status?.message?.messageId, status?.timestamp];

export const taskIdOf = (about: Task | { taskId: string }) => ('taskId' in about ? about.taskId : about.id);

/** What a client has been told of one task, so that after a dropped stream it is told the rest and nothing twice. */
export class Progress {
  /** Undefined until there is a task. */
  taskId: string | undefined;
  #status: TaskStatus | undefined;
  #hasOpened = false;
  #replied = false;
  readonly #parts = new Map<string, Part[]>();

  /** Whether a stream that ends now has ended in good order. */
  get isAtRest(): boolean {
    return this.#replied || isAtRest(this.#state);
  }

  get isOver(): boolean {
    return this.#replied || isTerminal(this.#state);
  }

  /** Whether a response is a further chunk, or a new version, of an artifact that the caller has been told of. */
  revisits({ payload }: StreamResponse): boolean {
    return payload?.$case === 'artifactUpdate' && this.#parts.has(payload.value.artifact?.artifactId ?? '');
  }

  /** What to tell the caller of a response. A Task after the first becomes the updates that were missed. */
  take(response: StreamResponse): StreamResponse[] {
    const { payload } = response;
    const fresh = payload?.$case === 'task' && this.taskId ? this.#missed(payload.value) : [response];
    for (const each of fresh) this.#note(each);
    return fresh;
  }

  get #state(): TaskState {
    return this.#status?.state ?? TaskState.TASK_STATE_UNSPECIFIED;
  }

  #note({ payload }: StreamResponse): void {
    if (payload?.$case === 'message') this.#replied = !this.#hasOpened;
    // Agents of version 0.3 may begin with an update.
    else if (payload) this.taskId ||= taskIdOf(payload.value) || undefined;
    if (payload?.$case === 'task' || payload?.$case === 'statusUpdate') this.#status = payload.value.status;
    if (payload?.$case === 'task') {
      this.#hasOpened = true;
      for (const { artifactId, parts } of payload.value.artifacts) this.#parts.set(artifactId, [...parts]);
    }
    if (payload?.$case === 'artifactUpdate' && payload.value.artifact) {
      const { artifactId, parts } = payload.value.artifact;
      const known = (payload.value.append && this.#parts.get(artifactId)) || [];
      for (const part of parts) known.push(part);
      this.#parts.set(artifactId, known);
    }
  }

  #missed({ id: taskId, contextId, artifacts, status }: Task): StreamResponse[] {
    const ids = { taskId, contextId, metadata: undefined };
    const lastChunk = status !== undefined && isTerminal(status.state);
    const missed = artifacts.flatMap((whole): StreamResponse[] => {
      const known = this.#parts.get(whole.artifactId);
      const append = known?.every((part, index) => isSamePart(part, whole.parts[index])) ?? false;
      const artifact = append ? { ...whole, parts: whole.parts.slice(known?.length) } : whole;
      if (append && artifact.parts.length === 0) return [];
      return [{ payload: { $case: 'artifactUpdate', value: { ...ids, artifact, append, lastChunk } } }];
    });
    if (isDeepStrictEqual(gistOf(status), gistOf(this.#status))) return missed;
    return [...missed, { payload: { $case: 'statusUpdate', value: { ...ids, status } } }];
  }
}
