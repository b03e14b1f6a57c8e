import type { ErrorListener } from './options.js';

/** Background jobs. Each runs at once and then at its interval, never twice at a time. */
export class Jobs {
  readonly #stops: (() => Promise<void>)[] = [];

  constructor(private readonly onError: ErrorListener) {}

  /** Resolves when the first run is over. */
  repeat(ms: number, job: () => Promise<void>): Promise<void> {
    let running: Promise<void> | undefined;
    const run = () => {
      running ??= job()
        .catch((error) => this.onError(error, {}))
        .finally(() => {
          running = undefined;
        });
      return running;
    };
    const timer = setInterval(run, ms).unref();
    this.#stops.push(async () => {
      clearInterval(timer);
      await running;
    });
    return run();
  }

  async stop(): Promise<void> {
    await Promise.all(this.#stops.splice(0).map((stop) => stop()));
  }
}
