import type { AgentCard, Message, StreamResponse, Task } from '@a2a-js/sdk';
import { RequestMalformedError, TaskNotCancelableError, TaskNotFoundError } from '@a2a-js/sdk/errors';
import type { RequestContext } from '@a2a-js/sdk/server';
import { LRUCache } from 'lru-cache';
import { sha256 } from '../../custody/digest.js';
import { type AgentClient, contextTasks } from '../../host/index.js';

/** The key in a task's metadata of the upstream's ids for it. Kept there, they outlive the process. */
export const LINK_KEY = 'citewire.upstream';

export interface Link {
  taskId: string;
  contextId: string;
}

export const linkOf = (task: Task | undefined) => task?.metadata?.[LINK_KEY] as Link | undefined;

/** To the upstream all callers are one, so an id that a caller chose must not name another caller's message or context. */
export function scoped({ context: { tenant, user } }: RequestContext, id: string): string {
  if (!tenant && !user?.isAuthenticated) return id;
  return sha256(JSON.stringify([tenant ?? '', user?.userName, id])).slice(0, 32);
}

/** The agent behind the gateway, and the translation of the gateway's ids into its own. */
export class Upstream {
  /** Only for an upstream that chooses context ids of its own. */
  private readonly contexts = new LRUCache<string, string>({ max: 100_000 });
  /** Whether the upstream has been seen to take a context id that it was given. */
  private takesContextIds = false;
  /** By the gateway's task id, the call that is being listened to. */
  private readonly listening = new Map<string, AbortController>();

  constructor(private readonly client: AgentClient) {}

  get card(): AgentCard {
    return this.client.card;
  }

  async extendedCard(): Promise<AgentCard | undefined> {
    return this.card.capabilities?.extendedAgentCard ? this.client.sdk.getAgentCard() : undefined;
  }

  /** Sends a message, and gives each response until the upstream ends the stream or `listener` is aborted. */
  async *send(request: RequestContext, message: Message, listener: AbortController): AsyncGenerator<StreamResponse> {
    const link = linkOf(request.task);
    const context = scoped(request, request.contextId);
    const { configuration, metadata } = request.request;
    const open = (contextId: string) =>
      this.client.stream(
        {
          tenant: '',
          metadata,
          // A webhook registered upstream would be sent answers that nobody has checked.
          configuration: configuration && { ...configuration, historyLength: 0, taskPushNotificationConfig: undefined },
          message: {
            ...message,
            taskId: link?.taskId ?? '',
            contextId,
            referenceTaskIds: (request.referenceTasks ?? []).flatMap((task) => linkOf(task)?.taskId ?? []),
          },
        },
        { signal: listener.signal, extensions: request.context.requestedExtensions },
      );

    // A stream stays open while authorisation is awaited. A follow-up takes over from it.
    this.listening.get(request.taskId)?.abort();
    this.listening.set(request.taskId, listener);
    try {
      const known = link?.contextId ?? this.contexts.get(context) ?? (await this.storedContext(request));
      let stream = open(known ?? context);
      const first = await stream.next().catch((error) => {
        // An agent may refuse a context id that it did not make.
        if (known !== undefined || !(error instanceof RequestMalformedError)) throw error;
        stream = open('');
        return stream.next();
      });
      if (first.done) return;
      const chosen = first.value.payload?.value.contextId;
      if (chosen === context) this.takesContextIds = true;
      else if (chosen) this.contexts.set(context, chosen);
      yield first.value;
      yield* stream;
    } finally {
      if (this.listening.get(request.taskId) === listener) this.listening.delete(request.taskId);
    }
  }

  get(taskId: string, signal: AbortSignal): Promise<Task> {
    return this.client.get(taskId, { signal, historyLength: 0 });
  }

  /** The upstream's id for a conversation that began before this process did. */
  private async storedContext(request: RequestContext): Promise<string | undefined> {
    return this.takesContextIds ? undefined : linkOf((await contextTasks(request, 1))[0])?.contextId;
  }

  /** Refuses unless the upstream has stopped, so that no caller is told of a cancellation that did not happen. */
  async cancel(task: Task | undefined): Promise<void> {
    const link = linkOf(task);
    if (!link) return;
    await this.client.cancel(link.taskId).catch((error) => {
      if (!(error instanceof TaskNotFoundError)) throw new TaskNotCancelableError('The upstream agent did not cancel.');
    });
  }
}
