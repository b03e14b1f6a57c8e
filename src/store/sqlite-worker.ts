import { parentPort, workerData } from 'node:worker_threads';
import { Connection } from './sqlite-connection.js';
import type { WorkerReply } from './sqlite-thread.js';
import type { Append } from './types.js';
import { writeAppends } from './writes.js';

const reply = (message: WorkerReply) => parentPort?.postMessage(message);
const connection = await Connection.forWriting(workerData);
connection.onChange(() => reply('changed'));

parentPort?.on('message', async (appends: Append[] | 'close') => {
  if (appends === 'close') {
    connection.close();
    parentPort?.close();
    return;
  }
  try {
    reply({ written: await connection.transaction((transaction) => writeAppends(transaction, appends)) });
  } catch (error) {
    // The driver's own class of error would cross to the other thread without its message.
    reply({ failed: error instanceof Error ? error.message : String(error) });
  }
});
reply('ready');
