import { randomUUID } from 'node:crypto';

const hex = (value: number, digits: number) => (value | 0).toString(16).padStart(digits, '0');

/** A UUID of version 7. Ids that rise with time keep an index's writes on its last pages, however large it grows. */
export function newId(): string {
  const now = Date.now();
  // In two halves, since a number that is no small integer takes ten times as long to write in hexadecimal.
  return `${hex(Math.floor(now / 0x10000), 8)}-${hex(now % 0x10000, 4)}-7${randomUUID().slice(15)}`;
}
