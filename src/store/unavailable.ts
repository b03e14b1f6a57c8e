/** The database cannot be reached just now. The same call may succeed later, and nothing was acknowledged. */
export class DatabaseUnavailable extends Error {
  override readonly name = 'DatabaseUnavailable';
}
