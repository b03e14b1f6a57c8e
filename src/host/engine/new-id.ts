import { randomUUID } from 'node:crypto';

/** A UUID of version 7. Ids that rise with time keep an index's writes on its last pages, however large it grows. */
export function newId(): string {
  const time = Date.now().toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}
