import { z } from 'zod';
import { type SourceFlags, sourceOptions } from '../../source-options.js';
import { section } from '../section.js';

const span = z.number().positive().max(100_000).optional();

export const recordsSection = section({
  settings: { records: z.strictObject({ retentionDays: span, referenceHours: span, recheckDays: span }).optional() },
  async features({ records = {} }, { options }) {
    const { recordsFeature } = await import('../../../api/records/hosting.js');
    const flags = options as SourceFlags & { docs?: string[]; retentionDays?: number };
    const { referenceHours, recheckDays: days, retentionDays = flags.retentionDays } = records;
    const reading = await sourceOptions(flags);
    const { offline, allowOrigins, proxy } = reading;
    const sources = [flags.docs ?? [], flags.sources ?? []].flat();
    const recheck = days === undefined ? undefined : { ...reading, sources, days };
    return [recordsFeature({ referenceHours, retentionDays, recheck, offline, allowOrigins, proxy })];
  },
});
