import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Append } from './types.js';

export type WorkerReply = 'ready' | 'changed' | { written: boolean[] } | { failed: string };

interface ThreadEvents {
  /** The thread now takes commits, or no longer does. */
  onReady(isReady: boolean): void;
  /** A connection other than the thread's has committed. */
  onChange(): void;
}

/** Runs group commits on a thread of their own, so that requests are served while the disk is waited for. */
export class CommitThread {
  isReady = false;
  readonly #worker: Worker;
  readonly #exited: Promise<void>;
  #pending: { resolve(written: boolean[]): void; reject(error: unknown): void } | undefined;

  constructor(file: string, { onReady, onChange }: ThreadEvents) {
    const script = createRequire(import.meta.url).resolve('#dist/store/sqlite-worker.js');
    const setReady = (isReady: boolean) => {
      this.isReady = isReady;
      onReady(isReady);
    };
    this.#worker = new Worker(script, { workerData: file, execArgv: [] });
    this.#worker.on('message', (reply: WorkerReply) => {
      if (reply === 'ready') setReady(true);
      else if (reply === 'changed') onChange();
      else if ('written' in reply) this.#pending?.resolve(reply.written);
      else this.#pending?.reject(new Error(reply.failed));
    });
    this.#worker.on('error', (error) => this.#pending?.reject(error));
    this.#exited = new Promise((resolve) => {
      this.#worker.on('exit', () => {
        setReady(false);
        this.#pending?.reject(new Error('The thread that writes to the database has stopped.'));
        resolve();
      });
    });
  }

  /** One at a time. */
  write(appends: readonly Append[]): Promise<boolean[]> {
    return new Promise((resolve, reject) => {
      this.#pending = { resolve, reject };
      this.#worker.postMessage(appends);
    });
  }

  close(): Promise<void> {
    this.#worker.postMessage('close');
    return this.#exited;
  }
}
