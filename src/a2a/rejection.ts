import { Message, TaskState, type TaskStatus } from '@a2a-js/sdk';
import type { RequestContext } from '@a2a-js/sdk/server';
import type { Report } from '../contract/report.js';

function reasonOf({ summary, claims }: Report): string {
  const [first] = claims.find(({ verdict }) => verdict === 'rejected')?.findings ?? [];
  return `${summary.rejected} of ${summary.claims} claims were rejected. The first: ${first?.code}. ${first?.message}`;
}

/** The status of a task that is refused, for a reason or for a report with rejected claims. */
export function rejection({ taskId, contextId }: RequestContext, cause: string | Report): TaskStatus {
  const parts = [{ text: typeof cause === 'string' ? cause : reasonOf(cause) }];
  return {
    state: TaskState.TASK_STATE_REJECTED,
    message: Message.fromJSON({ messageId: crypto.randomUUID(), role: 'ROLE_AGENT', taskId, contextId, parts }),
    timestamp: new Date().toISOString(),
  };
}
