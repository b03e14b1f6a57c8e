import { z } from 'zod';
import { type SourceFlags, sourceOptions } from '../../source-options.js';
import { section } from '../section.js';

export const recordsSection = section({
  settings: {
    records: z
      .strictObject({
        retentionDays: z.number().positive().optional(),
        referenceHours: z.number().positive().optional(),
      })
      .optional(),
  },
  async features({ records }, { options }) {
    const { recordsFeature } = await import('../../../api/records/hosting.js');
    const { offline, allowOrigins, proxy } = await sourceOptions(options as SourceFlags);
    const retentionDays = records?.retentionDays ?? (options.retentionDays as number | undefined);
    return [recordsFeature({ ...records, retentionDays, offline, allowOrigins, proxy })];
  },
});
