import { type ChildProcess, fork } from 'node:child_process';
import { createRequire } from 'node:module';
import type { Progress } from '../model/checkpoints.js';
import type { ModelInfo, Outputs, Pair } from '../model/classifier.js';
import type { Precision } from '../model/prepare.js';
import type { WorkerMessage } from './worker.js';

/**
 * A model in a process of its own, which takes one pair at a time. A fault in native code ends that process and not
 * the caller's, and it keeps the caller alive only while an answer is awaited.
 */
export class ModelProcess {
  readonly ready: Promise<ModelInfo>;
  /** Resolves when the process has ended, for whatever reason. */
  readonly ended: Promise<void>;
  readonly #child: ChildProcess;
  #waiting?: { resolve(message: WorkerMessage): void; reject(error: Error): void };

  constructor(model: string, precision: Precision, onProgress?: (progress: Progress) => void) {
    this.#child = fork(createRequire(import.meta.url).resolve('#dist/judge/runtime/worker.js'), [model, precision], {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.#child.on('message', (message: WorkerMessage) => {
      if (message.type === 'progress') onProgress?.(message.progress);
      else if (message.type === 'failed') this.#waiting?.reject(new Error(message.message));
      else this.#waiting?.resolve(message);
    });
    this.ended = new Promise((resolve) => {
      const end = (error: Error) => {
        this.#waiting?.reject(error);
        resolve();
      };
      this.#child.on('error', end);
      this.#child.on('exit', (code, signal) => end(new Error(`its process ended with ${signal ?? `status ${code}`}`)));
    });
    this.ready = this.#next<'ready'>().then(({ info }) => info);
  }

  async classify(pair: Pair): Promise<Outputs | null> {
    const result = this.#next<'result'>();
    this.#child.send(pair);
    return (await result).outputs;
  }

  /** Whether the process keeps the caller's alive. */
  hold(held: boolean): void {
    for (const handle of [this.#child, this.#child.channel]) handle?.[held ? 'ref' : 'unref']();
  }

  close(): Promise<void> {
    this.hold(true);
    this.#child.kill();
    return this.ended;
  }

  #next<Type extends WorkerMessage['type']>(): Promise<WorkerMessage & { type: Type }> {
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve: resolve as (message: WorkerMessage) => void, reject };
    });
  }
}
