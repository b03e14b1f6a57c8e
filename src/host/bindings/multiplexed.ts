import { isUtf8 } from 'node:buffer';
import type { Incoming } from '../protocol/admit.js';
import { Refusal } from '../protocol/errors.js';
import { type Dispatch, isOperation } from '../protocol/operations.js';
import { within } from '../within.js';
import type { RpcRequest } from './json-rpc.js';

// What the WebSocket and MQTT bindings share: many JSON-RPC calls, streams among them, over one connection.

export function parseMessage(bytes: Buffer): unknown {
  if (!isUtf8(bytes)) throw new Refusal('INVALID_JSON', 'The message is not UTF-8.');
  try {
    return JSON.parse(bytes.toString());
  } catch (error) {
    throw new Refusal('INVALID_JSON', `The message is not JSON: ${(error as Error).message}`);
  }
}

export const notification = (method: string, params: object) => JSON.stringify({ jsonrpc: '2.0', method, params });

/** One call in flight. A binding says how its replies travel. Nothing is sent once it is over. */
export abstract class OpenCall {
  isOver = false;
  isStream = false;
  readonly #listeners: (() => void)[] = [];

  /** Sends one result. A promise that it returns holds the stream back. */
  protected abstract sendResult(json: string, extensions: readonly string[]): Promise<unknown> | undefined;
  protected abstract sendStreamEnd(): void;
  protected abstract sendError(error: unknown): void;

  readonly onGone = (listener: () => void): void => {
    if (this.isOver) listener();
    else this.#listeners.push(listener);
  };

  async run(dispatch: Dispatch, { method, params }: RpcRequest, source: Pick<Incoming, 'agent' | 'headers'>) {
    try {
      if (!isOperation(method)) throw new Refusal('METHOD_NOT_FOUND', `A2A 1.0 has no method ${method.slice(0, 80)}.`);
      this.isStream = method === 'SendStreamingMessage' || method === 'SubscribeToTask';
      const { agent, headers } = source;
      const outcome = await dispatch({
        operation: method,
        params,
        version: '1.0',
        agent,
        headers,
        onGone: this.onGone,
      });
      if (typeof outcome.result === 'string') {
        if (!this.isOver) this.sendResult(outcome.result, outcome.extensions());
      } else {
        for await (const group of outcome.result) {
          for (const json of group) {
            if (this.isOver) return;
            const held = this.sendResult(json, outcome.extensions());
            if (held) await held;
          }
        }
      }
      this.finish();
    } catch (error) {
      this.fail(error);
    }
  }

  /** Ends the call as a success. For a stream that may be early, and its task is not affected. */
  finish(): void {
    if (!this.isOver && this.isStream) this.sendStreamEnd();
    this.drop();
  }

  fail(error: unknown): void {
    if (!this.isOver) this.sendError(error);
    this.drop();
  }

  /** Ends the call without a word, since nobody is there to hear. */
  drop(): void {
    this.isOver = true;
    for (const listener of this.#listeners.splice(0)) listener();
  }
}

const LAST_REPLIES_MS = 2000;

/** At shutdown, gives the calls in flight a moment to send what they have. */
export function lastReplies(calls: Iterable<OpenCall>): Promise<void> {
  return within(LAST_REPLIES_MS, Promise.all([...calls].map((call) => new Promise<void>(call.onGone))));
}
