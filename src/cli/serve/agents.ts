import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Models } from '../../agents/models.js';
import { CitewireError, messageOf } from '../../contract/errors.js';
import type { Host, HostedAgent } from '../../host/index.js';
import { connectOptions } from '../agent/connect-options.js';
import type { AgentFlags } from '../ask/agent-options.js';
import { teamOptions } from '../ask/team-options.js';
import type { CredentialFlags } from '../credential-options.js';
import { type SourceFlags, sourceOptions } from '../source-options.js';

export interface TeamFlags extends AgentFlags, SourceFlags {
  agent?: string[];
  /** The credentials for `writer`, from the configuration file. */
  writerAccess?: (CredentialFlags & { apiKey?: string | undefined; token?: string | undefined }) | undefined;
  /** Where a tenant keeps its caches and indexes. The default tenant's are in the state folder itself. */
  folder?: string;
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
  // TypeScript that was compiled to CommonJS has its default export one level down.
  const agent = module.default?.__esModule ? module.default.default : module.default;
  if (agent?.card && agent.executor) return agent;
  throw new CitewireError('invalid_option', `${path} must default-export { card, executor }.`);
}

/** The options of `createSourceResolver` for one tenant, with a cache of its own. */
export async function tenantSourceOptions(flags: TeamFlags) {
  const options = await sourceOptions(flags);
  return flags.folder && options.cacheFolder
    ? { ...options, cacheFolder: join(flags.folder, 'cache', 'http') }
    : options;
}

async function loadBuiltIn(flags: TeamFlags, models: Models): Promise<Team> {
  const { builtInAgents } = await import('../../agents/built-in.js');
  let connect: (host: Host) => void = () => {};
  const host = new Promise<Host>((done) => {
    connect = done;
  });
  const team = await builtInAgents({
    ...teamOptions(flags),
    ...(await tenantSourceOptions(flags)),
    models,
    indexFolder: flags.folder && join(flags.folder, 'index'),
    // The writer's task is the caller's own, in the caller's tenant.
    writer: flags.writer ?? (async (request) => (await host).colleague('writer', request)),
    writerOptions: flags.writerAccess && (await connectOptions(flags.writerAccess, flags.writerAccess)),
  });
  return { ...team, connect };
}

/** Loads each tenant's agents. The built-in ones of different tenants share nothing but the models. */
export function teamLoader(): (flags: TeamFlags) => Promise<Team> {
  let models: Models | undefined;
  let closing: Promise<void> | undefined;
  return async (flags) => {
    if (!flags.agent) {
      const shared = models ?? (await import('../../agents/models.js')).openModels(teamOptions(flags));
      models = shared;
      const close = () => {
        closing ??= shared.close();
        return closing;
      };
      return loadBuiltIn(flags, { ...shared, close });
    }
    const inherited = flags.folder ? [] : (['model', 'policy'] as const);
    const stray = (['docs', 'mcp', 'writer', 'sources', ...inherited] as const).find((name) => flags[name]);
    if (stray) {
      throw new CitewireError('invalid_option', `--${stray} sets up the built-in agents, which --agent replaces.`);
    }
    return { agents: await Promise.all(flags.agent.map(loadModule)) };
  };
}
