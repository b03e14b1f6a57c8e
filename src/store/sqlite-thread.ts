import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Append } from './types.js';

export type WorkerReply = 'ready' | 'changed' | { written: boolean[] } | { failed: string };

const STOPPED = 'The thread that writes to the database has stopped.';

/** About a third of what fills SQLite's log, in characters of events. */
const COPY_AFTER = 8 * 2 ** 20;

function startThread(name: string, file: string) {
  const script = createRequire(import.meta.url).resolve(`#dist/store/${name}.js`);
  const worker = new Worker(script, { workerData: file, execArgv: [] });
  return { worker, exited: new Promise((resolve) => worker.on('exit', resolve)) };
}

interface ThreadEvents {
  /** The thread now takes commits, or no longer does. */
  onReady(isReady: boolean): void;
  /** A connection other than the thread's has committed. */
  onChange(): void;
}

/** Runs group commits on a thread of their own, so that requests are served while the disk is waited for. */
export class CommitThread {
  isReady = false;
  readonly #commits: ReturnType<typeof startThread>;
  /** Started only by a host that writes enough to need it. */
  #checkpoints: ReturnType<typeof startThread> | undefined;
  /** Written since the last copy ended. The pause between copies is when a commit can finish one and empty the log. */
  #uncopied = 0;
  /** In the order sent, which is that of the replies. */
  readonly #pending: { resolve(written: boolean[]): void; reject(error: unknown): void }[] = [];

  constructor(
    private readonly file: string,
    { onReady, onChange }: ThreadEvents,
  ) {
    const setReady = (isReady: boolean) => {
      this.isReady = isReady;
      onReady(isReady);
    };
    const fail = (error: unknown) => {
      setReady(false);
      for (const { reject } of this.#pending.splice(0)) reject(error);
    };
    this.#commits = startThread('sqlite-worker', file);
    this.#commits.worker
      .on('message', (reply: WorkerReply) => {
        if (reply === 'ready') setReady(true);
        else if (reply === 'changed') onChange();
        else if ('written' in reply) this.#pending.shift()?.resolve(reply.written);
        else this.#pending.shift()?.reject(new Error(reply.failed));
      })
      .on('error', fail)
      .on('exit', () => fail(new Error(STOPPED)));
  }

  write(appends: readonly Append[]): Promise<boolean[]> {
    return new Promise((resolve, reject) => {
      if (!this.isReady) throw new Error(STOPPED);
      this.#commits.worker.postMessage(appends);
      this.#pending.push({ resolve, reject });
      for (const { before, after } of appends) this.#uncopied += after.size - (before?.size ?? 0);
      if (this.#uncopied > COPY_AFTER) this.#copyLog();
    });
  }

  async close(): Promise<void> {
    for (const thread of [this.#checkpoints, this.#commits]) {
      thread?.worker.postMessage('close');
      await thread?.exited;
    }
  }

  #copyLog(): void {
    this.#uncopied = Number.NEGATIVE_INFINITY;
    if (!this.#checkpoints) {
      this.#checkpoints = startThread('sqlite-checkpoints', this.file);
      this.#checkpoints.worker.on('message', () => {
        this.#uncopied = 0;
      });
      // Without it, commits copy the log themselves, and they report whatever is wrong with the disk.
      this.#checkpoints.worker.on('error', () => {});
    }
    this.#checkpoints.worker.postMessage('copy');
  }
}
