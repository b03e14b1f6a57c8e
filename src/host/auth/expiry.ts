import type { Incoming } from '../protocol/admit.js';
import type { Dispatch, Outcome } from '../protocol/operations.js';
import { expiredCredential } from './refusals.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs a streaming call, and ends its stream with a 401 when the credential expires. The task runs on. */
export async function untilExpiry(dispatch: Dispatch, incoming: Incoming, expiresAt: number): Promise<Outcome> {
  const closers: (() => void)[] = [];
  const onGone = (listener: () => void) => {
    closers.push(listener);
    incoming.onGone(listener);
  };
  const outcome = await dispatch({ ...incoming, onGone });

  async function* limited() {
    let expired = false;
    const expire = () => {
      expired = true;
      for (const close of closers) close();
    };
    const timer = setTimeout(expire, Math.min(expiresAt - Date.now(), LONGEST_TIMER_MS)).unref();
    try {
      yield* outcome.result as AsyncGenerator<string[], void>;
    } finally {
      clearTimeout(timer);
    }
    if (expired) throw expiredCredential();
  }
  return { ...outcome, result: limited() };
}
