import { taskStateToJSON } from '@a2a-js/sdk';
import { type Append, NO_TASK, type TaskRow } from '../../store/index.js';

export const stateName = ({ state }: TaskRow): string =>
  taskStateToJSON(state).replace('TASK_STATE_', '').toLowerCase();

/** The tasks that a commit left in a new state. States that came and went inside one commit are not seen. */
export const transitionsOf = (written: readonly Append[]): TaskRow[] =>
  written.flatMap(({ before, after }) => (after.state !== NO_TASK && after.state !== before?.state ? after : []));
