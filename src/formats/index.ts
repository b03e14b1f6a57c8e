export * from './export/index.js';
export { importText, importValue } from './import.js';
export { LIMITS } from './limits.js';
export { type ImportOptions, mergeSubmissions } from './submission.js';
