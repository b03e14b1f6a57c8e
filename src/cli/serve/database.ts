import { join } from 'node:path';
import { stateFolder } from '../io.js';

/** The database that `serve` and `ask` share unless told otherwise. */
export function defaultDatabase(): string {
  return join(stateFolder(), 'tasks.db');
}
