import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CitewireError, messageOf } from '../../contract/errors.js';
import type { Host, HostedAgent } from '../../host/index.js';

export interface AgentFlags {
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

export async function loadTeam(flags: AgentFlags): Promise<Team> {
  return { agents: await Promise.all((flags.agent ?? []).map(loadModule)) };
}
