import { parentPort, workerData } from 'node:worker_threads';
import { Connection } from './sqlite-connection.js';

// A thread that copies SQLite's log into the database while commits go on. The commit that fills the log still has to
// finish the copy, but stops every caller for a few milliseconds and not for fifty.

/** SQLite syncs the database only in a pass that no commit overtakes, which takes a short one after the long one. */
const PASSES = 3;

const connection = await Connection.forWriting(workerData);
parentPort?.on('message', async (order: 'copy' | 'close') => {
  if (order === 'close') {
    connection.close();
    parentPort?.close();
    return;
  }
  for (let pass = 0; pass < PASSES; pass++) await connection.query('PRAGMA wal_checkpoint(PASSIVE)');
  parentPort?.postMessage('copied');
});
