import { type Artifact, type Part, Task, type TaskArtifactUpdateEvent, TaskState, type TaskStatus } from '@a2a-js/sdk';
import type { AgentExecutionEvent, ExecutionEventBus, RequestContext } from '@a2a-js/sdk/server';
import type { Emission, Hop } from '../contract/hop.js';
import { EXTENSION_URI, isCitewireData, jsonIn, looksLikeEnvelope } from '../contract/recognise.js';
import { ArtifactCollector } from './collector.js';
import { contentOf, dataOf, dataPart, textOf, textPart } from './parts.js';
import { rejection } from './rejection.js';

const PROSE = /^text(?:$|\/(?:plain|(?:x-)?markdown|html)\b)/i;

/** Only the wrapper speaks for citewire: a report that the agent copied or made up must not pass for its own. */
const withoutOurs = <T extends { parts: Part[] }>(holder: T): T => ({
  ...holder,
  parts: holder.parts.flatMap((part) => {
    const values = dataOf([part]);
    return values.some(isCitewireData) ? values.filter((value) => !isCitewireData(value)).map(dataPart) : part;
  }),
});

function cleanStatus(status: TaskStatus | undefined): TaskStatus | undefined {
  const message = status?.message && withoutOurs(status.message);
  return status && { ...status, message: message?.parts.length ? message : undefined };
}

const completes = (status: TaskStatus | undefined) => status?.state === TaskState.TASK_STATE_COMPLETED;

/** `parts` with their text replaced by the end of the marked answer, and then what the hop attaches. */
function finished(parts: Part[], text: string, emission: Emission, written: number): Part[] {
  const model = parts.find(({ content }) => content?.$case === 'text') ?? textPart('');
  return [
    ...(text ? [{ ...model, content: textPart(text).content }] : []),
    ...parts.filter(({ content }) => content?.$case !== 'text'),
    ...emission.data.slice(written).map(dataPart),
  ];
}

/** Whether an answer is for a program to read, so that a mark in its text, or text before its parts, would spoil it. */
function isForPrograms(text: string, parts: Part[]): boolean {
  if (text === '')
    return parts.some((part) => part.content?.$case !== 'text' && !dataOf([part]).some(looksLikeEnvelope));
  const isTyped = ({ content, mediaType }: Part) => content?.$case === 'text' && mediaType && !PROSE.test(mediaType);
  return parts.some(isTyped) || jsonIn(text) !== undefined;
}

const extended = (extensions: string[] = []) => [...new Set([...extensions, EXTENSION_URI])];

/**
 * Stands between an executor and its bus. Chunks pass at once. The last chunk of the answer, and the event that
 * completes the task, wait until the answer is checked, so that nobody sees it end without its envelopes and verdicts.
 */
export class Outgoing {
  /** Settles once the answer has gone out. Undefined until the executor completes it. */
  done: Promise<Emission> | undefined;
  private readonly collector: ArtifactCollector;
  private lastChunk: TaskArtifactUpdateEvent | undefined;

  constructor(
    private readonly hop: Hop,
    private readonly request: RequestContext,
    private readonly bus: ExecutionEventBus,
    private readonly onAnswer?: (emission: Emission) => unknown,
  ) {
    this.collector = new ArtifactCollector(request.task?.artifacts);
  }

  publish(event: AgentExecutionEvent): void {
    if (this.done) return;
    if (event.kind === 'message') this.conclude(this.answerInMessage(event));
    else if (event.kind === 'artifactUpdate') this.chunk(event.data);
    else if (event.kind === 'task' && completes(event.data.status)) {
      const { id: taskId, contextId, artifacts = [], status } = event.data;
      const working = { state: TaskState.TASK_STATE_WORKING, message: undefined, timestamp: status?.timestamp };
      this.publish({ kind: 'task', data: { ...event.data, artifacts: [], status: working } });
      for (const artifact of artifacts)
        this.chunk({ taskId, contextId, artifact, append: false, lastChunk: true, metadata: undefined });
      this.conclude(this.answerInTask(status as TaskStatus));
    } else if (event.kind === 'statusUpdate' && completes(event.data.status)) {
      this.conclude(this.answerInTask(event.data.status as TaskStatus, event.data.metadata));
    } else if (event.kind === 'task') {
      const artifacts = (event.data.artifacts ?? []).map(withoutOurs);
      // The text is signed in the order of its artifacts, so these must not overtake one that waits.
      if (artifacts.length > 0) this.release();
      for (const artifact of artifacts) this.collector.add({ artifact, append: false });
      this.bus.publish({ kind: 'task', data: { ...event.data, artifacts, status: cleanStatus(event.data.status) } });
    } else {
      this.release();
      this.bus.publish({ kind: 'statusUpdate', data: { ...event.data, status: cleanStatus(event.data.status) } });
    }
  }

  /** Lets a waiting chunk go, since the answer does not end with it. */
  release(): void {
    if (this.lastChunk && !this.done) this.bus.publish({ kind: 'artifactUpdate', data: this.lastChunk });
    if (!this.done) this.lastChunk = undefined;
  }

  private conclude(answering: Promise<Emission>): void {
    this.done = answering;
    // The wrapper awaits it once the executor returns. Until then a failure must not count as unhandled.
    answering.catch(() => {});
  }

  private chunk(update: TaskArtifactUpdateEvent): void {
    const artifact = update.artifact && withoutOurs(update.artifact);
    if (artifact?.parts.length === 0 && update.artifact?.parts.length) return;
    this.release();
    const data = { ...update, artifact };
    this.collector.add(data);
    if (artifact && (update.lastChunk || !update.append)) this.lastChunk = data;
    else this.bus.publish({ kind: 'artifactUpdate', data });
    // The first chunk of a stream must not wait for the second. One that is the whole answer completes in the same turn.
    if (!update.lastChunk) queueMicrotask(() => this.lastChunk === data && this.release());
  }

  private async answerInMessage(event: AgentExecutionEvent & { kind: 'message' }): Promise<Emission> {
    const message = withoutOurs(event.data);
    const { text, data } = contentOf([message]);
    const envelopes = data.filter(looksLikeEnvelope);
    const isFixed = isForPrograms(text, message.parts);
    const sent = isFixed ? Infinity : 0;
    const emission = await this.hop.answer({
      text,
      envelopes,
      parts: message.parts,
      sent,
      messageId: message.messageId,
    });
    if (this.hop.rejects(emission.report)) {
      // A message cannot be refused, so the answer becomes a task, which can.
      const { taskId: id, contextId, userMessage } = this.request;
      const task = Task.fromJSON({ id, contextId, status: { state: 'TASK_STATE_WORKING' } });
      this.bus.publish({ kind: 'task', data: { ...task, history: [userMessage] } });
      return this.answerInTask({ state: TaskState.TASK_STATE_COMPLETED, message, timestamp: undefined });
    }
    await this.onAnswer?.(emission);
    const [kept, open] = isFixed ? [message.parts, []] : [[], message.parts];
    const parts = [...kept, ...finished(open, emission.text.slice(textOf(kept).length), emission, envelopes.length)];
    this.bus.publish({ kind: 'message', data: { ...message, parts, extensions: extended(message.extensions) } });
    return emission;
  }

  private async answerInTask(given: TaskStatus, metadata?: Record<string, unknown>): Promise<Emission> {
    let status = cleanStatus(given) as TaskStatus;
    const { taskId, contextId } = this.request;
    const fresh = (parts: Part[]): Artifact => ({
      artifactId: crypto.randomUUID(),
      name: 'answer',
      description: '',
      parts,
      metadata: undefined,
      extensions: [],
    });
    const last = { taskId, contextId, lastChunk: true, metadata: undefined };
    // An agent with no artifacts has put its answer in the status message.
    if (this.collector.artifacts.length === 0 && status.message) {
      this.chunk({ ...last, artifact: fresh(status.message.parts), append: false });
      status = { ...status, message: undefined };
    }
    const said = status.message?.parts ?? [];
    const aside = dataOf(said).filter(looksLikeEnvelope);
    if (status.message && aside.length > 0) {
      const parts = status.message.parts.filter((part) => !dataOf([part]).some(looksLikeEnvelope));
      status = cleanStatus({ ...status, message: { ...status.message, parts } }) as TaskStatus;
    }
    const { artifacts } = this.collector;
    const { text, data } = contentOf(artifacts);
    const written = artifacts.flatMap(({ parts }) => parts);
    const isFixed = isForPrograms(text, written);
    const target = isFixed ? undefined : artifacts.findLast(({ parts }) => textOf(parts) !== '');
    if (this.lastChunk?.artifact?.artifactId !== target?.artifactId) this.release();
    const held = this.lastChunk?.artifact?.parts ?? [];

    const envelopes = data.filter(looksLikeEnvelope);
    const sent = text.length - textOf(held).length;
    const emission = await this.hop.answer({
      text,
      envelopes: [...envelopes, ...aside],
      parts: [...written, ...said],
      sent: isFixed ? Infinity : sent,
    });
    await this.onAnswer?.(emission);

    const update = this.lastChunk ?? { ...last, artifact: target ?? fresh([]), append: target !== undefined };
    // The blank line before a new artifact is implied.
    const end = emission.text.slice(target || text === '' ? sent : sent + 2);
    const parts = finished(held, end, emission, envelopes.length);
    const artifact = { ...(update.artifact as Artifact), parts, extensions: extended(update.artifact?.extensions) };
    this.bus.publish({ kind: 'artifactUpdate', data: { ...update, artifact, lastChunk: true } });
    if (this.hop.rejects(emission.report)) status = rejection(this.request, emission.report);
    this.bus.publish({ kind: 'statusUpdate', data: { taskId, contextId, status, metadata } });
    return emission;
  }
}
