import type { Database, Sql } from '../database.js';

/** A keyring's state as one row, for replicas to share. It has the form of `KeyStorage`. */
export function keyRow<State>(database: Database, empty: State) {
  const read = async (sql: Sql = database): Promise<State> => {
    const [row] = await sql.query<{ body: string }>('SELECT body FROM keyring WHERE id = 1');
    return row ? JSON.parse(row.body) : empty;
  };
  return {
    read: () => read(),
    update: (change: (state: State) => Promise<State>): Promise<State> =>
      database.exclusively(async (sql) => {
        const state = await change(await read(sql));
        const statement =
          'INSERT INTO keyring (id, body) VALUES (1, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body';
        await sql.query(statement, [JSON.stringify(state)]);
        return state;
      }),
  };
}
