import type { Artifact, Message, StreamResponse, Task, TaskArtifactUpdateEvent } from '@a2a-js/sdk';
import { CitewireError } from '../contract/errors.js';

/** Joins the chunks of streamed artifacts, in time linear in their number. */
export class ArtifactCollector {
  private readonly byId = new Map<string, Artifact>();

  constructor(artifacts: readonly Artifact[] = []) {
    for (const artifact of artifacts) this.add({ artifact, append: false });
  }

  add({ artifact, append }: Pick<TaskArtifactUpdateEvent, 'artifact' | 'append'>): void {
    if (!artifact) return;
    const earlier = append ? this.byId.get(artifact.artifactId) : undefined;
    if (!earlier) this.byId.set(artifact.artifactId, { ...artifact, parts: [...artifact.parts] });
    else for (const part of artifact.parts) earlier.parts.push(part);
  }

  get artifacts(): Artifact[] {
    return [...this.byId.values()];
  }
}

/** Reads a stream to its end, and returns what a blocking call would have: the task with whole artifacts, or the message. */
export async function collect(stream: AsyncIterable<StreamResponse>): Promise<Task | Message> {
  let task: Task | undefined;
  let collector = new ArtifactCollector();
  for await (const { payload } of stream) {
    if (payload?.$case === 'message') return payload.value;
    if (payload?.$case === 'task') [task, collector] = [payload.value, new ArtifactCollector(payload.value.artifacts)];
    else if (payload?.$case === 'artifactUpdate') collector.add(payload.value);
    else if (payload && task) task = { ...task, status: payload.value.status };
  }
  if (!task) throw new CitewireError('agent_failed', 'The stream ended with neither a task nor a message.');
  return { ...task, artifacts: collector.artifacts };
}
