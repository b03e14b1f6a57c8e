import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { messageOf } from '../../contract/errors.js';
import { type Reading, unavailable } from '../reading.js';
import type { Reply } from './worker.js';

const TIME_LIMIT_S = 180;
/** WebAssembly memory never shrinks, so an idle worker is let go. */
const IDLE_MS = 10_000;

const inTurn = pLimit(1);
let worker: Worker | undefined;
let idle: NodeJS.Timeout | undefined;

function stop(): void {
  void worker?.terminate();
  worker = undefined;
}

async function readInWorker(bytes: Uint8Array, signal?: AbortSignal): Promise<Reply> {
  signal?.throwIfAborted();
  clearTimeout(idle);
  worker ??= new Worker(createRequire(import.meta.url).resolve('#dist/sources/pdf/worker.js'), { execArgv: [] });
  const deadline = AbortSignal.timeout(TIME_LIMIT_S * 1000);
  try {
    worker.ref();
    worker.postMessage(bytes);
    const [reply] = await once(worker, 'message', { signal: signal ? AbortSignal.any([signal, deadline]) : deadline });
    worker.unref();
    idle = setTimeout(stop, IDLE_MS).unref();
    return reply;
  } catch (error) {
    stop();
    signal?.throwIfAborted();
    return {
      failure: deadline.aborted
        ? `Reading the PDF took over ${TIME_LIMIT_S} s.`
        : `The PDF cannot be read: ${messageOf(error)}.`,
    };
  }
}

/** Reads a PDF on another thread, where a file that never ends can be stopped and holds up nothing but other PDFs. */
export async function readPdf(bytes: Uint8Array, signal?: AbortSignal): Promise<Reading> {
  const reply = await inTurn(readInWorker, bytes, signal);
  if ('failure' in reply) throw unavailable(reply.failure);
  return reply.reading;
}
