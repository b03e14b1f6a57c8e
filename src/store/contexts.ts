import type { Sql } from './database.js';
import type { Scope } from './types.js';

/** Whether the caller has a task, or a reply without one, in this context of this agent. */
export async function holdsContext(sql: Sql, { agent, tenant, caller }: Scope, contextId: string): Promise<boolean> {
  const found = await sql.query(
    'SELECT 1 AS held FROM tasks WHERE context_id = ? AND agent = ? AND tenant = ? AND caller = ? LIMIT 1',
    [contextId, agent, tenant, caller],
  );
  return found.length > 0;
}
