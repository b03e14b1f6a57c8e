import type { AgentOptions } from '../../agents/built-in.js';
import type { AgentFlags } from './agent-options.js';

/** The options of `builtInAgents` for the parsed flags. */
export function teamOptions(flags: AgentFlags): AgentOptions {
  const { docs, mcp, model, baseUrl, sourceType, maxClaims, writer, judge, policy } = flags;
  return { docs, mcp, model, baseUrl, sourceType, maxClaims, writer, judge, policy };
}
