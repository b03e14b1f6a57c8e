import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CitewireError, messageOf } from '../../contract/errors.js';
import type { Host, HostedAgent } from '../../host/index.js';
import type { AgentFlags } from '../ask/agent-options.js';
import { teamOptions } from '../ask/team-options.js';
import { type SourceFlags, sourceOptions } from '../source-options.js';

export interface TeamFlags extends AgentFlags, SourceFlags {
  agent?: string[];
}

/** The agents to host, with what they need done once the host is up and once it is down. */
export interface Team {
  agents: readonly HostedAgent[];
  connect?(host: Host): void;
  close?(): Promise<void>;
}

async function loadModule(path: string): Promise<HostedAgent> {
  if (!existsSync(path)) throw new CitewireError('invalid_option', `There is no agent module at ${path}.`);
  const module = await import(pathToFileURL(resolve(path)).href).catch((cause) => {
    throw new CitewireError('invalid_option', `Cannot load ${path}: ${messageOf(cause)}`, { cause });
  });
  if (module.default?.card && module.default.executor) return module.default;
  throw new CitewireError('invalid_option', `${path} must default-export { card, executor }.`);
}

export async function loadTeam(flags: TeamFlags): Promise<Team> {
  if (!flags.agent) {
    const { builtInAgents } = await import('../../agents/built-in.js');
    return builtInAgents({ ...teamOptions(flags), ...(await sourceOptions(flags)) });
  }
  const stray = (['docs', 'mcp', 'model', 'writer', 'policy', 'sources'] as const).find((name) => flags[name]);
  if (stray)
    throw new CitewireError('invalid_option', `--${stray} sets up the built-in agents, which --agent replaces.`);
  return { agents: await Promise.all(flags.agent.map(loadModule)) };
}
