import { z } from 'zod';
import { type TeamFlags, tenantSourceOptions } from '../agents.js';
import { section } from '../section.js';

const span = z.number().positive().max(100_000).optional();

export const recordsSection = section({
  settings: { records: z.strictObject({ retentionDays: span, referenceHours: span, recheckDays: span }).optional() },
  async features({ records = {} }, { options, tenants: flagsByTenant }) {
    const { recordsFeature } = await import('../../../api/records/hosting.js');
    const flags = options as TeamFlags & { retentionDays?: number };
    const { referenceHours, recheckDays: days, retentionDays = flags.retentionDays } = records;
    const readingOf = async (own: TeamFlags) => ({
      ...(await tenantSourceOptions(own)),
      sources: [own.docs ?? [], own.sources ?? []].flat(),
    });
    const tenants = new Map(
      await Promise.all([...flagsByTenant].map(async ([name, own]) => [name, await readingOf(own)] as const)),
    );
    const reading = await readingOf(flags);
    const { offline, allowOrigins, proxy } = reading;
    const recheck = days === undefined ? undefined : { ...reading, days, tenants };
    return [recordsFeature({ referenceHours, retentionDays, recheck, offline, allowOrigins, proxy, tenants })];
  },
});
