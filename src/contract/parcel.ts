/** What one hop hands to the next, whatever carries it: an A2A message, the artifacts of a task, or a function call. */
export interface Parcel {
  /** The task that it answers. */
  taskId?: string;
  /** The message that it is. */
  messageId?: string;
  /** The text parts of each message or artifact run together, with a blank line between one artifact and the next. */
  text: string;
  /** The values of its data parts, in order. */
  data: unknown[];
}
