export type { AllowedOrigin } from '../net/index.js';
export { decodeText } from './decode.js';
export { listSourceFiles, readSourceFile } from './files.js';
export { type DocumentOrigin, readDocument } from './formats.js';
export { MAX_SOURCE_BYTES, type Reading } from './reading.js';
export { type ClosableSourceResolver, createSourceResolver, type SourceInput, type SourceOptions } from './resolver.js';
export { saveCapture } from './saved.js';
export type { SourceEntry } from './source-list.js';
