import { parentPort, workerData } from 'node:worker_threads';
import { Groups } from './groups.js';
import { Connection } from './sqlite-connection.js';
import type { WorkerReply } from './sqlite-thread.js';
import type { Append } from './types.js';
import { writeAppends } from './writes.js';

const reply = (message: WorkerReply) => parentPort?.postMessage(message);
const connection = await Connection.forWriting(workerData);
connection.onChange(() => reply('changed'));

/** The groups that arrive during one commit share the next. */
const commits = new Groups<Append[], boolean[]>(async (groups) => {
  const written = await connection.transaction((transaction) => writeAppends(transaction, groups.flat()));
  return groups.map(({ length }) => written.splice(0, length));
});

parentPort?.on('message', (appends: Append[] | 'close') => {
  if (appends === 'close') {
    connection.close();
    parentPort?.close();
    return;
  }
  commits.add(appends).then(
    (written) => reply({ written }),
    // The driver's own class of error would cross to the other thread without its message.
    (error) => reply({ failed: error instanceof Error ? error.message : String(error) }),
  );
});
reply('ready');
