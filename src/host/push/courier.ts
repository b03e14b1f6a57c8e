import { NO_TASK, type Store, type TaskRow } from '../../store/index.js';
import type { Due, Held, PushStore } from '../../store/push.js';
import { isTerminal } from '../engine/events.js';
import type { ErrorListener } from '../options.js';
import type { PushKeys } from './keys.js';
import { type Notification, notifications } from './notifications.js';
import type { Timing } from './options.js';
import { digestOf, SIGNATURE_HEADER, TOKEN_HEADER } from './signature.js';
import type { Webhook, Webhooks } from './webhooks.js';

export interface PushParts {
  readonly store: Store;
  readonly configs: PushStore;
  readonly keys: PushKeys;
  readonly webhooks: Webhooks;
  readonly timing: Timing;
  readonly onError: ErrorListener;
}

interface Failure {
  /** For the operator. It names the webhook's origin at most, since a path may be a secret. */
  why: string;
  status?: number;
  retryAfterMs?: number | undefined;
}

/** After so long, a long task lets the others of its lane have a turn. */
const TURN_MS = 2000;
/** The operator hears of a webhook that has failed this often in a row, and again if it is given up. */
const REPORT_AT = 3;
const GONE = 410;
const TOO_LARGE = 413;

/** Delivers what a configuration is owed. Any host may call it at any time: a claim in the database keeps order. */
export class Courier {
  constructor(
    private readonly parts: PushParts,
    /** Cuts short the deliveries under way. */
    private readonly signal: AbortSignal,
  ) {}

  /** Takes one turn, and resolves to the time of the next, if one is owed already. */
  async deliver(due: Due, shouldStop: () => boolean): Promise<number | undefined> {
    const { configs, store, keys } = this.parts;
    let held = await configs.claim(due);
    const [row] = held ? await store.tasksOfAnyScope([due.taskId]) : [];
    if (!held || !row) return undefined;
    const { sealed } = held;
    let webhook: Webhook;
    try {
      webhook = keys.unseal(held);
    } catch (error) {
      return this.#failed(held, { why: (error as Error).message });
    }
    const until = Date.now() + TURN_MS;
    for await (const notification of notifications(store, row, held.seq, webhook.version)) {
      const failure = await this.#post(row, held, webhook, notification);
      if (failure && this.signal.aborted) return this.#release(held, Date.now());
      if (failure?.status === TOO_LARGE) {
        // It would never get through, and would hold back the news that the task has ended.
        this.#report(held, `${failure.why} The notification of event ${notification.seq} is left out.`);
      } else if (failure) return this.#failed(held, failure);
      if (notification.seq === row.seq) break;
      held = await configs.advance(held, notification.seq);
      if (!held) return undefined;
      if (held.sealed !== sealed || shouldStop() || Date.now() > until) return this.#release(held, Date.now());
    }
    const isOver = isTerminal(row.state) || row.state === NO_TASK;
    await configs.release({ ...held, seq: row.seq, failures: 0 }, isOver ? null : 0);
    return undefined;
  }

  async #post(row: TaskRow, held: Held, webhook: Webhook, notification: Notification): Promise<Failure | undefined> {
    const { keys, webhooks, timing } = this.parts;
    const { url, token, authentication } = webhook;
    const { seq, type, body } = notification;
    const { tenant, caller, id: taskId } = row;
    const claims = { aud: url, tenant, caller, taskId, configId: held.id, seq, bodySha256: digestOf(body) };
    const headers = {
      'content-type': type,
      [SIGNATURE_HEADER]: keys.sign(claims),
      ...(token && { [TOKEN_HEADER]: token }),
      ...(authentication?.credentials && { authorization: `${authentication.scheme} ${authentication.credentials}` }),
    };
    try {
      const client = await webhooks.clientFor(tenant, url);
      const request = { method: 'POST', headers, body, signal: this.signal, timeoutMs: timing.timeoutMs };
      const { status, headers: answer } = await client.request(url, { ...request, maxBytes: 2 ** 20 });
      if (status >= 200 && status < 300) return undefined;
      const { retryAfterMs } = await import('../../net/index.js');
      const why = `${new URL(url).origin} answered ${status}${answer.location ? ', and redirects are not followed' : ''}.`;
      return { why, status, retryAfterMs: retryAfterMs(answer['retry-after']) };
    } catch (error) {
      return { why: (error as Error).message };
    }
  }

  #failed(held: Held, { why, status, retryAfterMs = 0 }: Failure): Promise<number | undefined> {
    const { attempts, firstRetryMs, longestRetryMs } = this.parts.timing;
    const failures = held.failures + 1;
    if (failures >= attempts || status === GONE) {
      this.#report(held, `${why} Deliveries have stopped, and go on if the configuration is created again.`);
      return this.#release({ ...held, failures }, null);
    }
    if (failures === REPORT_AT) this.#report(held, `${why} It is being retried.`);
    // Drawn at random, so that what failed together does not come back together.
    const backoff = Math.min(firstRetryMs * 2 ** held.failures, longestRetryMs) * (0.5 + Math.random() / 2);
    const wait = Math.max(backoff, Math.min(retryAfterMs, longestRetryMs));
    return this.#release({ ...held, failures }, Math.ceil(Date.now() + wait));
  }

  async #release(held: Held, dueAt: number | null): Promise<number | undefined> {
    await this.parts.configs.release(held, dueAt);
    return dueAt ?? undefined;
  }

  #report({ taskId, id }: Held, text: string): void {
    this.parts.onError(new Error(`Push configuration ${id}: ${text}`), { taskId });
  }
}
