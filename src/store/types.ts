import type { Sql } from './database.js';
import type { NewRecord } from './records/writes.js';

/** Whose a task is. No read crosses from one scope to another. The anonymous caller and the default tenant are ''. */
export interface Scope {
  readonly agent: string;
  readonly tenant: string;
  readonly caller: string;
}

/** The state of a log that is no task: its agent has not answered yet, or answered with a message. Never listed. */
export const NO_TASK = 0;

/** What the store knows of a task without reading its log. */
export interface TaskRow extends Scope {
  readonly id: string;
  readonly contextId: string;
  /** The protocol's number for the task's state, or `NO_TASK`. */
  readonly state: number;
  /** When the state was recorded, in milliseconds since 1970. */
  readonly statusAt: number;
  /** The number of the last event. The first is 1. */
  readonly seq: number;
  /** The length of the log, in characters. */
  readonly size: number;
  /** The fencing token. It rises when the task gets a new writer, and an append under an older one is refused. */
  readonly fence: number;
  /** The host that owes the task its next event, or null when the task is paused or over. */
  readonly writer: string | null;
}

/** Writes something that must be on disk if, and only if, the message that is event `seq` of a task is. */
export type Attachment = (sql: Sql, taskId: string, seq: number) => Promise<void>;

export interface Append {
  /** The row as the writer last saw it. Nothing is written if it has changed since. Absent for a new task. */
  readonly before: TaskRow | undefined;
  readonly after: TaskRow;
  /** One line of text each, numbered on from `before.seq`. */
  readonly events: readonly string[];
  /** Written if, and only if, the events are. */
  readonly records?: readonly NewRecord[] | undefined;
  /** Names the caller's message that is event `seq`. Nothing is written if the key is taken. */
  readonly message?:
    | { readonly key: string; readonly seq: number; readonly attachment?: Attachment | undefined }
    | undefined;
}

export interface TaskFilter {
  readonly contextId?: string | undefined;
  readonly state?: number | undefined;
  /** The earliest `statusAt` to include. */
  readonly since?: number | undefined;
}

/** A place in a listing, which runs from the latest status to the earliest. */
export type Cursor = Pick<TaskRow, 'statusAt' | 'id'>;
