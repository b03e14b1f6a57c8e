import { z } from 'zod';
import { type SourceFlags, sourceOptions } from '../../source-options.js';
import { section } from '../section.js';

export const consoleSection = section({
  settings: { console: z.boolean().default(true) },
  async features(settings, { options }) {
    if (!settings.console) return [];
    const { consoleFeature } = await import('../../../console/index.js');
    const flags = options as SourceFlags & { docs?: string[] };
    const reading = { ...(await sourceOptions(flags)), sources: [flags.docs ?? [], flags.sources ?? []].flat() };
    // The flags' folders and private origins are the default tenant's.
    return [
      consoleFeature({
        sourcesFor: (tenant) => (tenant ? { offline: reading.offline, proxy: reading.proxy } : reading),
      }),
    ];
  },
});
