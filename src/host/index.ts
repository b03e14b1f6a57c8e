export { AgentClient, type CallOptions } from './client/agent-client.js';
export { type ConnectOptions, connect, fetchCard } from './client/connect.js';
export { abortSignal, contextTasks } from './engine/executor-api.js';
export { type Host, startHost } from './host.js';
export { DEFAULT_LIMITS, type ErrorListener, type HostedAgent, type HostOptions, type Limits } from './options.js';
