export { type CaptureOptions, type McpClient, withCapture } from './client.js';
export { CaptureLog, type RecordOptions } from './log.js';
export type { ToolMapping } from './mapping.js';
export { formatPassages, type Passage } from './passages.js';
