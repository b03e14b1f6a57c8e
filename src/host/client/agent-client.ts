import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AgentCard,
  type AgentInterface,
  HTTP_EXTENSION_HEADER,
  ListTasksRequest,
  type ListTasksResponse,
  type Message,
  type SendMessageRequest,
  type StreamResponse,
  type Task,
} from '@a2a-js/sdk';
import type { Client, RequestOptions } from '@a2a-js/sdk/client';
import { TaskNotFoundError } from '@a2a-js/sdk/errors';
import { traceHeaders } from '../../net/trace.js';
import { Progress } from './progress.js';

export interface CallOptions {
  /** The URIs of the extensions to activate. */
  extensions?: readonly string[] | undefined;
  signal?: AbortSignal | undefined;
}

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 2000;
const longer = (wait: number) => Math.min(wait * 2, LONGEST_RETRY_MS);

function requestOptions({ extensions = [], signal }: CallOptions): RequestOptions {
  const serviceParameters = traceHeaders();
  if (extensions.length > 0) serviceParameters[HTTP_EXTENSION_HEADER] = extensions.join(',');
  return { signal, serviceParameters };
}

/** A connection to one A2A agent, made by `connect`. Requests, results and errors are the SDK's. */
export class AgentClient {
  constructor(
    /** The SDK's client, for the operations that have no method here. */
    readonly sdk: Client,
    readonly card: AgentCard,
    /** The interface in use. */
    readonly agentInterface: AgentInterface,
    private readonly reconnectMs = 60_000,
  ) {}

  sendMessage(request: SendMessageRequest, options: CallOptions = {}): Promise<Task | Message> {
    return this.sdk.sendMessage(request, requestOptions(options));
  }

  /** Sends a message and follows its task until it is at rest, through dropped streams. */
  stream(request: SendMessageRequest, options: CallOptions = {}): AsyncGenerator<StreamResponse, void> {
    return this.#follow(this.sdk.sendMessageStream(request, requestOptions(options)), new Progress(), options);
  }

  /** Gives a task as it stands, then follows it until it next comes to rest, through dropped streams. */
  async *watch(id: string, options: CallOptions = {}): AsyncGenerator<StreamResponse, void> {
    const progress = new Progress();
    yield* progress.take({ payload: { $case: 'task', value: await this.get(id, options) } });
    if (!progress.isOver) yield* this.#follow(this.#subscribe(id, options), progress, options);
  }

  get(id: string, options: CallOptions & { historyLength?: number | undefined } = {}): Promise<Task> {
    return this.sdk.getTask({ tenant: '', id, historyLength: options.historyLength }, requestOptions(options));
  }

  /** One page. Unlike the protocol's default, artifacts are included, since that is where citations are. */
  list(request: Partial<ListTasksRequest> = {}, options: CallOptions = {}): Promise<ListTasksResponse> {
    return this.sdk.listTasks(
      ListTasksRequest.fromJSON({ includeArtifacts: true, ...request }),
      requestOptions(options),
    );
  }

  cancel(id: string, options: CallOptions = {}): Promise<Task> {
    return this.sdk.cancelTask({ tenant: '', id, metadata: undefined }, requestOptions(options));
  }

  /** The SDK's reader of protobuf of version 0.3 drops `append`, so there a chunk looks like a replacement. */
  get #losesAppend(): boolean {
    const { protocolVersion, protocolBinding } = this.agentInterface;
    return protocolVersion.startsWith('0.') && protocolBinding.toUpperCase() !== 'JSONRPC';
  }

  #subscribe(id: string, options: CallOptions): AsyncIterable<StreamResponse> {
    return this.sdk.resubscribeTask({ tenant: '', id }, requestOptions(options));
  }

  async *#follow(first: AsyncIterable<StreamResponse>, progress: Progress, options: CallOptions) {
    let stream = first;
    for (let wait = FIRST_RETRY_MS; ; wait = longer(wait)) {
      try {
        let needsTask = progress.taskId !== undefined;
        let isInDoubt = false;
        for await (const response of stream) {
          // Without the task as it stands, nothing says what a subscription missed before it began.
          isInDoubt = needsTask ? response.payload?.$case !== 'task' : this.#losesAppend && progress.revisits(response);
          if (isInDoubt) break;
          const fresh = progress.take(response);
          yield* fresh;
          if (fresh.length > 0) wait = FIRST_RETRY_MS;
          // A subscription that finds the task newly paused would otherwise wait for an answer that is ours to give.
          if ((needsTask || stream !== first) && fresh.length > 0 && progress.isAtRest) return;
          needsTask = false;
        }
        if (progress.isAtRest && !isInDoubt) return;
        if (!progress.taskId) throw new Error('The agent closed the stream without a task or a message.');
      } catch (error) {
        // Sending again is safe only with an agent that detects retries, which no card declares.
        if (!progress.taskId || options.signal?.aborted) throw error;
      }
      // The task may have ended meanwhile, and then it cannot be subscribed to. Where streams are always in doubt, or
      // fail because the agent has none or an event is too large for the SDK's parser, this is how the task is followed.
      yield* progress.take({ payload: { $case: 'task', value: await this.#getAgain(progress.taskId, wait, options) } });
      if (progress.isAtRest) return;
      stream = this.#subscribe(progress.taskId, options);
    }
  }

  /** Gets a task from an agent that may be restarting. */
  async #getAgain(id: string, firstWait: number, options: CallOptions): Promise<Task> {
    const deadline = Date.now() + this.reconnectMs;
    for (let wait = firstWait; ; wait = longer(wait)) {
      await sleep(wait, undefined, { signal: options.signal });
      try {
        return await this.get(id, options);
      } catch (error) {
        if (error instanceof TaskNotFoundError || Date.now() > deadline) throw error;
      }
    }
  }
}
