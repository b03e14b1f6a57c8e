import { section } from '../section.js';

export const operationsSection = section({ settings: {}, features: async () => [] });
