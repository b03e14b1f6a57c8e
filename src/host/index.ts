export type { Identity } from './auth/identity.js';
export { AgentClient, type CallOptions } from './client/agent-client.js';
export { type ConnectOptions, connect, fetchCard } from './client/connect.js';
export { abortSignal, contextTasks } from './engine/executor-api.js';
export type { Additions, Feature, HostParts, Route, Upgrade, Visit } from './feature.js';
export { type Host, startHost } from './host.js';
export { DEFAULT_LIMITS, type ErrorListener, type HostedAgent, type HostOptions, type Limits } from './options.js';
export { Refusal } from './protocol/errors.js';
