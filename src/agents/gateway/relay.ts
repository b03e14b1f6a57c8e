import { isDeepStrictEqual } from 'node:util';
import {
  type Artifact,
  Message,
  type StreamResponse,
  Task,
  type TaskArtifactUpdateEvent,
  TaskState,
  type TaskStatus,
} from '@a2a-js/sdk';
import { A2AError, TaskNotFoundError, UnsupportedOperationError } from '@a2a-js/sdk/errors';
import type { AgentExecutionEvent, ExecutionEventBus, RequestContext } from '@a2a-js/sdk/server';
import { ArtifactCollector, dataOf, dataPart, parcelOf, textOf } from '../../api/a2a.js';
import type { Emission, Hop } from '../../contract/hop.js';
import type { Parcel } from '../../contract/parcel.js';
import { looksLikeEnvelope } from '../../contract/recognise.js';
import { holdsEnvelope, wrappedInText } from '../../custody/envelopes-in.js';
import { abortSignal, refuse } from '../../host/index.js';
import { callerOf } from '../task-executor.js';
import { envelopesFromText } from './envelopes-from-text.js';
import { bare, hasCitations } from './held-back.js';
import type { GatewayOptions } from './index.js';
import { refusalOfMessage } from './refusal.js';
import { LINK_KEY, type Link, linkOf, scoped, type Upstream } from './upstream.js';

/** How long the upstream has to close a stream that has said all. One that ends by itself keeps its connection. */
const CLOSE_GRACE_MS = 1000;

const { TASK_STATE_WORKING: WORKING, TASK_STATE_AUTH_REQUIRED: AUTH_REQUIRED } = TaskState;
const isBusy = (state?: TaskState) => !state || state === WORKING || state === TaskState.TASK_STATE_SUBMITTED;
const isPaused = (state?: TaskState) => state === AUTH_REQUIRED || state === TaskState.TASK_STATE_INPUT_REQUIRED;

/** One turn of one task: the caller's message on its way up, and the upstream's events on their way down. */
export class Relay {
  private collector = new ArtifactCollector();
  private readonly listener = new AbortController();
  private link: Link | undefined;
  private sent: Emission | undefined;
  private hasSnapshot = false;
  private signedStatus: AgentExecutionEvent | undefined;

  constructor(
    private readonly upstream: Upstream,
    private readonly hop: Hop,
    private readonly request: RequestContext,
    private readonly bus: ExecutionEventBus,
    private readonly options: GatewayOptions,
  ) {
    this.link = linkOf(request.task);
  }

  /** Returns the last event, if that is a status which the hop has signed. */
  async run(): Promise<AgentExecutionEvent | undefined> {
    const { request, listener } = this;
    abortSignal(request).addEventListener('abort', () => listener.abort());
    const responses = this.upstream.send(request, await this.outbound(), listener);
    let heard: StreamResponse['payload'];
    for (;;) {
      const next = await responses.next().catch((error) => this.fail(error, heard !== undefined));
      if (next?.done && heard?.$case === 'task' && heard.value.status) await this.rest(heard.value.status);
      if (!next || next.done) return this.signedStatus;
      heard = next.value.payload;
      if (await this.pass(heard)) break;
    }
    const timer = setTimeout(() => listener.abort(), CLOSE_GRACE_MS).unref();
    void (async () => {
      for await (const _ of responses);
    })()
      .catch(() => {})
      .finally(() => clearTimeout(timer));
    return this.signedStatus;
  }

  /** The status that cancels the task and keeps the envelopes held back so far, if any. There is no time to check them. */
  cancellation(): AgentExecutionEvent | undefined {
    const held = this.collector.artifacts.flatMap(({ parts }) => dataOf(parts)).filter(looksLikeEnvelope);
    if (held.length === 0) return undefined;
    const said = this.say('The task was cancelled before these citations were checked.');
    const message = { ...said, parts: [...said.parts, ...held.map(dataPart)] };
    return this.statusUpdate({ state: TaskState.TASK_STATE_CANCELED, message, timestamp: undefined });
  }

  /** The caller's message. If it brought citations, they go on with the gateway's verdicts and receipt. */
  private async outbound(): Promise<Message> {
    const { userMessage, task } = this.request;
    const message = { ...userMessage, messageId: scoped(this.request, userMessage.messageId) };
    if (![userMessage, ...(task?.history ?? [])].some(({ parts }) => hasCitations(dataOf(parts)))) return message;
    this.sent = await this.hop.send({ text: textOf(message.parts), messageId: message.messageId });
    return { ...message, parts: [...bare(message).parts, ...this.sent.data.map(dataPart)] };
  }

  /** Passes one event down. True if it ends the turn. */
  private async pass(payload: StreamResponse['payload']): Promise<boolean> {
    const { taskId, contextId, task, userMessage } = this.request;
    if (!payload) return false;
    if (payload.$case === 'message') {
      await this.takeAnswer(parcelOf(payload.value));
      const message = { ...bare(payload.value), contextId, taskId: task ? taskId : '' };
      this.bus.publish({ kind: 'message', data: message });
      return true;
    }
    const isFirst = !this.link;
    const { value } = payload;
    this.link ??= { taskId: 'id' in value ? value.id : value.taskId, contextId: value.contextId };
    if (isFirst) {
      const opening = Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_SUBMITTED' } });
      this.bus.publish({ kind: 'task', data: { ...opening, history: [userMessage], metadata: this.metadata() } });
    }
    if (payload.$case === 'artifactUpdate') {
      this.collector.add(payload.value);
      this.chunk(payload.value);
      return false;
    }
    const { status, metadata } = payload.value;
    if (payload.$case === 'task') this.snapshot(payload.value);
    // A resumed task is first shown as it stood, still paused. That is a new pause only if nothing follows.
    if (!status || (payload.$case === 'task' && task && isPaused(status.state))) return false;
    if (isBusy(status.state) || status.state === AUTH_REQUIRED) {
      const isNews = status.state !== TaskState.TASK_STATE_SUBMITTED || status.message || metadata;
      if (isNews) this.bus.publish(this.statusUpdate({ ...status, state: status.state || WORKING }, metadata));
      return false;
    }
    await this.rest(status, metadata);
    return true;
  }

  private snapshot({ artifacts, status }: Task): void {
    this.hasSnapshot = true;
    this.collector = new ArtifactCollector(artifacts);
    const contents = (artifact?: Artifact) => artifact?.parts.map(({ content }) => content);
    const passed = new Map(this.request.task?.artifacts.map((each) => [each.artifactId, contents(each)]));
    for (const artifact of artifacts) {
      if (isDeepStrictEqual(contents(bare(artifact)), passed.get(artifact.artifactId))) continue;
      this.chunk({ artifact, append: false, lastChunk: !isBusy(status?.state), metadata: undefined });
    }
  }

  private chunk(update: Omit<TaskArtifactUpdateEvent, 'taskId' | 'contextId'>): void {
    const { taskId, contextId } = this.request;
    const artifact = update.artifact && bare(update.artifact);
    if (!artifact?.parts.length) return;
    const metadata = update.metadata && this.metadata(update.metadata);
    this.bus.publish({ kind: 'artifactUpdate', data: { ...update, taskId, contextId, artifact, metadata } });
  }

  /** The upstream has ended the task, or waits for input. */
  private async rest(status: TaskStatus, metadata?: Task['metadata']): Promise<void> {
    const id = this.link?.taskId as string;
    // Without a snapshot, the artifacts of earlier turns are unknown here.
    if (this.request.task && !this.hasSnapshot) this.snapshot(await this.upstream.get(id, this.listener.signal));
    await this.conclude(status, metadata);
  }

  private async conclude(status: TaskStatus, metadata?: Task['metadata']): Promise<void> {
    const parcel = parcelOf({
      ...Task.fromJSON({ id: this.link?.taskId }),
      status,
      artifacts: this.collector.artifacts,
    });
    const message = status.message && bare(status.message);
    if (status.state === TaskState.TASK_STATE_COMPLETED) await this.takeAnswer(parcel);
    else if (parcel.data.some(holdsEnvelope)) {
      // This is no answer, so nothing counts as dropped from it. Its claims are still checked, and not lost.
      await this.hop.receive(parcel, { from: this.upstream.card.name });
      const said = message ?? this.say();
      const { data } = await this.hop.send({ text: textOf(said.parts), messageId: said.messageId });
      const parts = [...said.parts, ...data.map(dataPart)];
      this.signedStatus = this.statusUpdate({ ...status, message: { ...said, parts } }, metadata);
      return;
    }
    this.bus.publish(this.statusUpdate({ ...status, message: message?.parts.length ? message : undefined }, metadata));
  }

  private async takeAnswer(answer: Parcel): Promise<void> {
    const { hop, request, sent } = this;
    const inText = wrappedInText(answer.text);
    const parcel = { ...answer, data: [inText, ...answer.data] };
    const isCarried = this.options.textOnly && !hasCitations(parcel.data);
    await hop.receive(parcel, { from: this.upstream.card.name, inReplyTo: isCarried ? undefined : sent });
    if (inText.length > 0) return;
    const call = { signal: this.listener.signal, caller: callerOf(request) };
    for (const made of await envelopesFromText(parcel.text, hop.envelopes, this.options.verifier, call)) {
      hop.add(made.envelope, ...made.captures);
    }
  }

  private async fail(error: unknown, wasDelivered: boolean): Promise<undefined> {
    if (this.listener.signal.aborted) return;
    const passed = refusalOfMessage(error);
    if (passed && (await refuse(this.request, passed))) return;
    const { task, taskId } = this.request;
    const refusal = error instanceof A2AError ? error : undefined;
    if (!refusal) this.options.onError?.(error, { taskId });
    const isGone = error instanceof TaskNotFoundError || error instanceof UnsupportedOperationError;
    // A follow-up that did not arrive can be sent again.
    const state = task?.status && !wasDelivered && !isGone ? task.status.state : TaskState.TASK_STATE_FAILED;
    const text = refusal
      ? `The upstream agent answered ${refusal.reason}: ${refusal.message}`
      : 'The upstream agent could not be reached, or its answer could not be read.';
    const metadata = { 'citewire.upstream_error': refusal?.reason ?? 'UNAVAILABLE' };
    await this.conclude({ state, message: { ...this.say(text), metadata }, timestamp: undefined });
  }

  private say(text?: string): Message {
    return Message.fromJSON({ messageId: crypto.randomUUID(), role: 'ROLE_AGENT', parts: text ? [{ text }] : [] });
  }

  /** The link is written last, so that the upstream's own metadata cannot replace it. */
  private metadata(upstreams?: Task['metadata']): Task['metadata'] {
    return { ...upstreams, [LINK_KEY]: this.link };
  }

  private statusUpdate(status: TaskStatus, given?: Task['metadata']): AgentExecutionEvent {
    const { taskId, contextId } = this.request;
    return { kind: 'statusUpdate', data: { taskId, contextId, status, metadata: given && this.metadata(given) } };
  }
}
