// What the WebSocket and MQTT clients share. Each keeps one connection, opened on use, that never holds the process open.

/** A connection that has had no call for this long is closed. */
export const IDLE_MS = 30_000;

/** The messages of one call, which wait here for its reader. */
export class Inbox<Message> {
  #messages: Message[] = [];
  #read = 0;
  #failure: { error: unknown } | undefined;
  #wake: (() => void) | undefined;

  put(message: Message): void {
    if (!this.#failure) this.#messages.push(message);
    this.#wake?.();
  }

  /** The reader first gets what came before. */
  fail(error: unknown): void {
    this.#failure ??= { error };
    this.#wake?.();
  }

  /** Undefined after `ms` of silence. The timer is also what keeps the process alive while a call waits. */
  async next(signal: AbortSignal | undefined, ms = 2 ** 31 - 1): Promise<Message | undefined> {
    if (this.#read === this.#messages.length && !this.#failure && !signal?.aborted) {
      await new Promise<void>((resolve) => {
        const wake = () => {
          this.#wake = undefined;
          clearTimeout(timer);
          signal?.removeEventListener('abort', wake);
          resolve();
        };
        const timer = setTimeout(wake, ms);
        signal?.addEventListener('abort', wake);
        this.#wake = wake;
      });
    }
    signal?.throwIfAborted();
    if (this.#read === this.#messages.length) {
      if (this.#failure) throw this.#failure.error;
      return undefined;
    }
    const message = this.#messages[this.#read++];
    if (this.#read * 2 >= this.#messages.length) [this.#messages, this.#read] = [this.#messages.slice(this.#read), 0];
    return message;
  }
}
