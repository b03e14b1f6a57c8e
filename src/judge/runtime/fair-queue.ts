import { CitewireError } from '../../contract/errors.js';
import type { Work } from '../../verify/support/types.js';

export interface Job<Input, Output> {
  input: Input;
  resolve(output: Output): void;
  reject(error: unknown): void;
}

const DEFAULT_LIMIT = 100_000;
/** All callers together may have this many times one caller's limit, so that no one caller can fill the queue. */
const CALLERS_AT_LIMIT = 4;

/** A bounded queue in which callers take turns, so that one caller's backlog does not hold up another's single job. */
export class FairQueue<Input, Output> {
  /** A map keeps its keys in the order of insertion, which is the order of turns. */
  readonly #lines = new Map<string, Set<Job<Input, Output>>>();
  #size = 0;

  /** `limit` is the most jobs that one caller may have waiting. */
  constructor(private readonly limit = DEFAULT_LIMIT) {}

  get size(): number {
    return this.#size;
  }

  /** Settles as whoever takes the job says, or at once when the signal aborts. */
  async submit(input: Input, { signal: shared, caller = '' }: Work = {}): Promise<Output> {
    shared?.throwIfAborted();
    const line = this.#lines.get(caller) ?? new Set();
    if (line.size >= this.limit || this.#size >= CALLERS_AT_LIMIT * this.limit) {
      throw new CitewireError('overloaded', `The judge is busy: ${this.#size} jobs are waiting. Try again later.`);
    }
    // Node warns of a leak when many listen to one signal, so each job listens to one of its own.
    const signal = shared && AbortSignal.any([shared]);
    let abort = () => {};
    return new Promise<Output>((resolve, reject) => {
      const job = { input, resolve, reject };
      this.#lines.set(caller, line.add(job));
      this.#size++;
      abort = () => {
        this.#remove(caller, job);
        reject(signal?.reason);
      };
      signal?.addEventListener('abort', abort);
    }).finally(() => signal?.removeEventListener('abort', abort));
  }

  take(): Job<Input, Output> | undefined {
    const [turn] = this.#lines;
    if (!turn) return undefined;
    const [caller, line] = turn;
    const job = line.values().next().value as Job<Input, Output>;
    this.#lines.delete(caller);
    this.#lines.set(caller, line);
    this.#remove(caller, job);
    return job;
  }

  rejectAll(error: unknown): void {
    for (let job = this.take(); job; job = this.take()) job.reject(error);
  }

  #remove(caller: string, job: Job<Input, Output>): void {
    const line = this.#lines.get(caller);
    if (line?.delete(job)) this.#size--;
    if (line?.size === 0) this.#lines.delete(caller);
  }
}
