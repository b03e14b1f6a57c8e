import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

/** The secrets in a file, one to a line. If there is none, it is made: whole, and once, whoever starts beside us. */
export function secretsIn(file: string): string[] {
  if (!existsSync(file)) {
    const draft = `${file}.${randomUUID()}`;
    writeFileSync(draft, `${randomBytes(32).toString('base64url')}\n`, { mode: 0o600, flush: true });
    try {
      linkSync(draft, file);
    } catch (error) {
      if (!existsSync(file)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  const secrets = readFileSync(file, 'utf8').match(/\S+/g);
  if (!secrets) throw new RangeError(`${file} holds no secret. Restore it, or delete it to have a new one made.`);
  return secrets;
}
