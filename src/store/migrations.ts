import { CitewireError } from '../contract/errors.js';
import type { Database } from './database.js';

/** Each entry takes the schema one version on. A released entry is never edited: add another. */
const MIGRATIONS: readonly (readonly string[])[] = [
  [
    // What users and agents wrote is in `events.body` and nowhere else, so one task's content can be erased alone.
    `CREATE TABLE tasks (
      id TEXT NOT NULL PRIMARY KEY,
      agent TEXT NOT NULL,
      tenant TEXT NOT NULL,
      caller TEXT NOT NULL,
      context_id TEXT NOT NULL,
      state INTEGER NOT NULL,
      status_at BIGINT NOT NULL,
      seq BIGINT NOT NULL,
      size BIGINT NOT NULL,
      fence BIGINT NOT NULL,
      writer TEXT)`,
    'CREATE INDEX tasks_by_time ON tasks (agent, tenant, caller, status_at, id)',
    'CREATE INDEX tasks_by_state ON tasks (agent, tenant, caller, state, status_at, id)',
    'CREATE INDEX tasks_by_context ON tasks (context_id, agent, tenant, caller, status_at, id)',
    'CREATE INDEX tasks_in_progress ON tasks (writer) WHERE writer IS NOT NULL',
    // A row holds a run of one task's events, one to a line. `seq` is the number of the last.
    'CREATE TABLE events (task_id TEXT NOT NULL, seq BIGINT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (task_id, seq))',
    'CREATE TABLE messages (message_key TEXT NOT NULL PRIMARY KEY, task_id TEXT NOT NULL, seq BIGINT NOT NULL)',
    'CREATE INDEX messages_by_task ON messages (task_id)',
    // Every page of a listing states the total, which counting would make slower as the table grows.
    `CREATE TABLE task_counts (
      agent TEXT NOT NULL,
      tenant TEXT NOT NULL,
      caller TEXT NOT NULL,
      state INTEGER NOT NULL,
      tasks BIGINT NOT NULL,
      PRIMARY KEY (agent, tenant, caller, state))`,
  ],
];

/** Brings the schema up to date, whole or not at all. Hosts that start together take turns. */
export function migrate(database: Database, steps = MIGRATIONS, table = 'migrations'): Promise<void> {
  return database.exclusively(async (sql) => {
    await sql.query(`CREATE TABLE IF NOT EXISTS ${table} (version INTEGER NOT NULL PRIMARY KEY)`);
    const { length: version } = await sql.query(`SELECT version FROM ${table}`);
    if (version > steps.length) {
      throw new CitewireError(
        'invalid_input',
        `its schema is version ${version}, and this citewire knows versions up to ${steps.length}. Upgrade citewire.`,
      );
    }
    for (const [index, statements] of steps.slice(version).entries()) {
      for (const statement of statements) await sql.query(statement);
      await sql.query(`INSERT INTO ${table} (version) VALUES (?)`, [version + index + 1]);
    }
  });
}
