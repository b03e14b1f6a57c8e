import { TaskState } from '@a2a-js/sdk';
import type { Logger } from 'pino';
import type { Feature } from '../feature.js';
import { stateName, transitionsOf } from './transitions.js';

/** Logs each task's states by its id, and never its content: a failure as a warning, any other at `debug`. */
export function taskLogFeature(logger: Logger): Feature {
  return ({ store }) => {
    store.onCommit((written = []) => {
      for (const row of transitionsOf(written)) {
        const level = row.state === TaskState.TASK_STATE_FAILED ? 'warn' : 'debug';
        if (!logger.isLevelEnabled(level)) continue;
        const { id: taskId, agent, tenant } = row;
        logger[level]({ taskId, agent, tenant: tenant || undefined, state: stateName(row) }, `task ${stateName(row)}`);
      }
    });
    return {};
  };
}
