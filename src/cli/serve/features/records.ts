import { section } from '../section.js';

export const recordsSection = section({ settings: {}, features: async () => [] });
