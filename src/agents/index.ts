export type { Answer } from './answer.js';
export { type Asker, type AskOptions, ask, createAsker, type QuestionOptions } from './ask.js';
export { type AgentOptions, type BuiltInAgents, builtInAgents } from './built-in.js';
export { DocsIndex, type DocsIndexOptions, type IndexStatus, type Unreadable } from './docs/docs-index.js';
export { createDocsServer } from './docs/server.js';
export { createGateway, type GatewayOptions } from './gateway/index.js';
export type { McpSource } from './research/servers.js';
