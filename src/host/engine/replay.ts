import { TaskState } from '@a2a-js/sdk';
import { type Chunk, isAtRest, isPaused, type LogEvent, type Status } from './events.js';
import { mergeChunks } from './merge-chunks.js';
import type { TaskView } from './task-view.js';

const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;

const gistOf = ({ state, body }: Status) => `${state} ${body && JSON.stringify(JSON.parse(body).parts)}`;

/**
 * Keeps a rerun from repeating what the interrupted attempt recorded. Chunks that come out the same are skipped, so
 * subscribers see the artifact simply go on. An artifact that comes out differently is replaced.
 */
export class Replay {
  /** The artifacts that the rerun has not caught up with: what is recorded, and what it has produced so far. */
  readonly #open = new Map<string, { recorded: Chunk[]; produced: Chunk[] }>();
  readonly #ids = new Map<string, string>();
  readonly #statuses: string[];

  /** `start` is the task before the interrupted turn, `now` after it, and `turn` the events between. */
  constructor(start: TaskView, now: TaskView, turn: readonly LogEvent[]) {
    this.#statuses = turn.flatMap((event) => (event.kind === 'status' ? gistOf(event) : []));
    for (const [id, recorded] of now.artifacts) {
      const produced = [...(start.artifacts.get(id) ?? [])];
      if (recorded.at(-1) !== produced.at(-1)) this.#open.set(id, { recorded: [...recorded], produced });
    }
  }

  /** What to record in place of an event of the rerun. */
  filter(event: LogEvent): LogEvent[] {
    if (event.kind === 'artifact') return this.#filterChunk(event);
    if (event.kind !== 'status') return [event];
    if (event.state === TaskState.TASK_STATE_COMPLETED || isPaused(event.state)) return [...this.#leftovers(), event];
    const index = isAtRest(event.state) ? -1 : this.#statuses.indexOf(gistOf(event));
    if (index === -1) return [event];
    this.#statuses.splice(index, 1);
    return [];
  }

  #filterChunk(published: Chunk): Chunk[] {
    const artifactId = this.#recordedId(published);
    const chunk = { ...published, artifact: { ...published.artifact, artifactId } };
    const open = this.#open.get(artifactId);
    if (!open) return [chunk];
    if (!chunk.append) open.produced = [];
    const recorded = open.recorded[open.produced.push(chunk) - 1];
    const isSame =
      recorded?.body === chunk.body && JSON.stringify(recorded.artifact) === JSON.stringify(chunk.artifact);
    if (!isSame || open.produced.length === open.recorded.length) this.#open.delete(artifactId);
    return isSame ? [] : [{ ...mergeChunks(open.produced), lastChunk: chunk.lastChunk, metadata: chunk.metadata }];
  }

  /** An executor that draws its artifact ids at random gets the earlier attempt's, matched by name and order. */
  #recordedId({ artifact: { artifactId, name } }: Chunk): string {
    let id = this.#ids.get(artifactId);
    if (id === undefined && !this.#open.has(artifactId) && UUID.test(artifactId)) {
      id = [...this.#open].find(
        ([old, { recorded, produced }]) => UUID.test(old) && !produced.length && recorded[0]?.artifact.name === name,
      )?.[0];
    }
    this.#ids.set(artifactId, id ?? artifactId);
    return id ?? artifactId;
  }

  /** Takes back what only the interrupted attempt produced. */
  #leftovers(): LogEvent[] {
    const events = [...this.#open].map(
      ([artifactId, { produced }]): LogEvent =>
        produced.length > 0
          ? { ...mergeChunks(produced), lastChunk: true }
          : { kind: 'withdrawn', artifactId, body: '' },
    );
    this.#open.clear();
    return events;
  }
}
