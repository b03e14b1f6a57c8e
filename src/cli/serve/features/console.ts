import { z } from 'zod';
import { tenantSourceOptions } from '../agents.js';
import { section } from '../section.js';

export const consoleSection = section({
  settings: { console: z.boolean().default(true) },
  async features(settings, { tenants }) {
    if (!settings.console) return [];
    const { consoleFeature } = await import('../../../console/index.js');
    const sourcesFor = async (tenant: string) => {
      const flags = tenants.get(tenant) ?? {};
      return { ...(await tenantSourceOptions(flags)), sources: [flags.docs ?? [], flags.sources ?? []].flat() };
    };
    return [consoleFeature({ sourcesFor })];
  },
});
