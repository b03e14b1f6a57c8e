import { section } from '../section.js';

export const channelsSection = section({ settings: {}, features: async () => [] });
