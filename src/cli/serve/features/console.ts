import { section } from '../section.js';

export const consoleSection = section({ settings: {}, features: async () => [] });
