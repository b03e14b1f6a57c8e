import { TaskState } from '@a2a-js/sdk';
import { isAtRest, isTerminal, type LogEvent, updateJson } from './events.js';
import type { Follower } from './feed.js';
import type { TaskView } from './task-view.js';

function endsStream(event: LogEvent): boolean {
  if (event.kind !== 'status') return event.kind === 'idle';
  // In AUTH_REQUIRED a stream stays open while the executor does, since it may get its credential by another way.
  return isTerminal(event.state) || event.state === TaskState.TASK_STATE_INPUT_REQUIRED;
}

/** A caller's hold on a task from a known point in its log. It is used once, for an answer or for a stream. */
export class Subscription {
  constructor(
    private readonly view: TaskView,
    private readonly follower: Follower,
    /** Whether `view` is itself the end of the turn that the caller asked for. */
    private readonly isSettled = false,
  ) {}

  /** Stops following. The task is not affected. */
  close(): void {
    this.follower.close();
  }

  /** The SendMessageResponse: once there is a task if `immediately`, else once the task is at rest. */
  async answer(immediately: boolean, historyLength: number | undefined): Promise<string | undefined> {
    const { view } = this;
    const isReady = () => view.reply !== undefined || (immediately ? view.status !== undefined : isAtRest(view.state));
    try {
      while (!isReady()) {
        const events = await this.follower.next();
        if (!events) return undefined;
        for (const event of events) {
          // What the agent added in the same breath as a pause belongs to this answer. The next turn does not.
          if (isReady() && (immediately || event.kind === 'received')) break;
          view.apply(event);
        }
      }
      return this.#opening(historyLength);
    } finally {
      this.close();
    }
  }

  /** StreamResponses, in the groups in which they became ready: the Task or Message, then each update once. */
  async *stream(historyLength?: number): AsyncGenerator<string[], void> {
    const { view } = this;
    const canOpen = () => view.reply !== undefined || view.status !== undefined;
    try {
      let opened = canOpen();
      if (opened) yield [this.#opening(historyLength)];
      let ended = this.isSettled;
      while (!ended) {
        const events = await this.follower.next();
        if (!events) return;
        const responses: string[] = [];
        for (const event of events) {
          if (ended && event.kind === 'received') break;
          if (!opened) view.apply(event);
          const response = opened ? updateJson(view, event) : canOpen() && this.#opening(historyLength);
          if (response) responses.push(response);
          opened = canOpen();
          ended ||= view.reply !== undefined || endsStream(event);
        }
        if (responses.length > 0) yield responses;
      }
    } finally {
      this.close();
    }
  }

  #opening(historyLength: number | undefined): string {
    return this.view.reply ? `{"message":${this.view.reply}}` : `{"task":${this.view.json({ historyLength })}}`;
  }
}
