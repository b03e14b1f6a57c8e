/**
 * A copy with more fields. On Node 20, `{ ...base, more }` makes a new hidden class each time, which costs ten times
 * as much, and slows all code that reads the copy.
 */
export const extended = <Base extends object, More extends object>(base: Base, more: More): Base & More =>
  Object.assign({}, base, more);
