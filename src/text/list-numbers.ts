import type { Span } from './sentences.js';

const LIST_NUMBER = /^(?:-?\d+|[a-z]+|[A-Z]+)\.$/;

/** Whether an interruption is the number of a list item, which a copy has or lacks whatever else it leaves out. */
export const isListNumber = (text: string, { start, end }: Span): boolean =>
  text[end] === ' ' && LIST_NUMBER.test(text.slice(start, end));
