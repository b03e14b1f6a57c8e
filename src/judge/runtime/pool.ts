import { availableParallelism } from 'node:os';
import { CitewireError, type ErrorCode, messageOf } from '../../contract/errors.js';
import type { Work } from '../../verify/support/types.js';
import type { Progress } from '../model/checkpoints.js';
import type { ModelInfo, Outputs, Pair } from '../model/classifier.js';
import type { Precision } from '../model/prepare.js';
import { FairQueue } from './fair-queue.js';
import { ModelProcess } from './model-process.js';

export interface PoolOptions {
  /** Told about the download and the one-time preparation of the model. */
  onProgress?: (progress: Progress) => void;
  /** The most processes that hold the model, each on one core. By default two, or one on a single core. */
  workers?: number;
  /** `int8` by default. `fp32` is slower and needs more memory. */
  precision?: Precision;
}

/** Another process is worth its start-up once work has been waiting for this long without a pause. */
const GROW_AFTER_MS = 600;

/** Runs pairs through a model off the event loop. Processes start on first need, and again after a crash. */
export class ModelPool {
  readonly #queue = new FairQueue<Pair, Outputs | null>();
  readonly #all = new Set<ModelProcess>();
  readonly #idle = new Set<ModelProcess>();
  readonly #workers: number;
  #info?: Promise<ModelInfo>;
  #backlogSince?: number;
  #mayGrow = true;
  #closed = false;

  constructor(
    private readonly model: string,
    private readonly failure: ErrorCode,
    private readonly options: PoolOptions = {},
  ) {
    this.#workers = options.workers ?? Math.min(2, availableParallelism());
    if (!Number.isInteger(this.#workers) || this.#workers < 1) {
      throw new CitewireError('invalid_option', `workers must be a whole number from 1 up, not ${options.workers}.`);
    }
  }

  /** Loads the model. */
  async warm(): Promise<ModelInfo> {
    if (this.#closed) throw this.#error('it was closed');
    if (this.#all.size === 0) this.#info = this.#start();
    return this.#info as Promise<ModelInfo>;
  }

  /** Resolves to null for a pair that is too long for the model. */
  classify(pair: Pair, work?: Work): Promise<Outputs | null> {
    const outputs = this.#queue.submit(pair, work);
    this.#dispatch();
    return outputs;
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#queue.rejectAll(this.#error('it was closed'));
    await Promise.all([...this.#all].map((worker) => worker.close()));
  }

  #dispatch(): void {
    for (const worker of this.#idle) {
      const job = this.#queue.take();
      if (!job) break;
      this.#idle.delete(worker);
      worker.hold(true);
      worker.classify(job.input).then(
        (outputs) => {
          job.resolve(outputs);
          this.#release(worker);
        },
        (error) => {
          job.reject(this.#error(error));
          this.#retire(worker);
          this.#dispatch();
        },
      );
    }
    if (this.#queue.size === 0) this.#backlogSince = undefined;
    else if (this.#all.size === 0) this.warm().catch((error) => this.#queue.rejectAll(error));
    else if (this.#mayGrow && this.#all.size < this.#workers) this.#growUnderBacklog();
  }

  #growUnderBacklog(): void {
    this.#backlogSince ??= performance.now();
    if (performance.now() - this.#backlogSince < GROW_AFTER_MS) return;
    // If this one cannot start, the others carry on without it.
    this.#start().catch(() => {});
  }

  async #start(): Promise<ModelInfo> {
    const worker = new ModelProcess(this.model, this.options.precision ?? 'int8', this.options.onProgress);
    this.#all.add(worker);
    this.#mayGrow = false;
    this.#backlogSince = undefined;
    void worker.ended.then(() => this.#retire(worker));
    try {
      const info = await worker.ready;
      this.#mayGrow = true;
      this.#release(worker);
      return info;
    } catch (cause) {
      this.#retire(worker);
      const error = this.#error(cause);
      if (this.#all.size === 0) this.#queue.rejectAll(error);
      throw error;
    }
  }

  #release(worker: ModelProcess): void {
    if (this.#closed) return;
    worker.hold(false);
    this.#idle.add(worker);
    this.#dispatch();
  }

  #retire(worker: ModelProcess): void {
    this.#idle.delete(worker);
    if (this.#all.delete(worker)) void worker.close();
  }

  #error(cause: unknown): CitewireError {
    return new CitewireError(this.failure, `The model ${this.model} cannot run: ${messageOf(cause)}.`, { cause });
  }
}
