import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openRecords } from '../../src/api/records/records.js';
import { scratchFolder } from '../host/harness/index.js';
import { serverOf } from './helpers.js';

test("a reference is fetched only from the private origins of the caller's own tenant", async () => {
  const origin = await serverOf((_, response) => response.end('text'));
  const tenants = new Map([
    ['acme', { allowOrigins: [origin] }],
    ['globex', {}],
  ]);
  const records = await openRecords({ db: join(scratchFolder(), 'tasks.db'), allowOrigins: [origin], tenants });
  onTestFinished(() => records.close());
  const fetchAs = (tenant) =>
    records.references.evidenceFor({ tenant, caller: 'a' }).fetchReference(`${origin}/capture`);
  for (const tenant of ['', 'acme']) expect(await fetchAs(tenant)).toBe('text');
  for (const tenant of ['globex', 'unlisted']) await expect(fetchAs(tenant)).rejects.toThrow(/private/);
});
