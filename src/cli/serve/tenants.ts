import { join } from 'node:path';
import type { AgentExecutor } from '@a2a-js/sdk/server';
import { CitewireError } from '../../contract/errors.js';
import type { HostedAgent } from '../../host/index.js';
import { tenantsFolder } from '../io.js';
import type { Team, TeamFlags } from './agents.js';
import type { Config, TeamConfig } from './config.js';

/** What a tenant never takes from the default one, since each gives access to somebody's data. */
const PRIVATE = [
  'docs',
  'mcp',
  'sources',
  'sourceType',
  'saveSources',
  'allowOrigin',
  'origins',
  'writer',
  'writerAccess',
];

function asFlags({ writer, ...settings }: TeamConfig) {
  return { ...settings, ...(writer && { writer: writer.url, writerAccess: writer }) };
}

/** The settings of each tenant's agents, by its name. The default tenant's are the file's, then the command line's. */
export function flagsByTenant<Flags extends TeamFlags>(config: Config, flags: Flags): Map<string, Flags> {
  const own = { ...asFlags(config), ...(flags.writer && { writerAccess: undefined }), ...flags };
  const shared = Object.fromEntries(Object.entries(own).filter(([name]) => !PRIVATE.includes(name)));
  const others = Object.entries(config.tenants).map(([tenant, settings]) => [
    tenant,
    // Names that differ only in case must not meet in a folder that ignores it.
    { ...shared, ...asFlags(settings), folder: join(tenantsFolder(), tenant.replace(/[A-Z]/g, '+$&')) },
  ]);
  return new Map([['', own], ...others] as [string, Flags][]);
}

function byTenant(executors: ReadonlyMap<string, AgentExecutor>): AgentExecutor {
  const [first] = executors.values();
  if (new Set(executors.values()).size === 1) return first as AgentExecutor;
  const running = new Map<string, AgentExecutor | undefined>();
  return {
    async execute(request, bus) {
      const executor = executors.get(request.context.tenant ?? '');
      running.set(request.taskId, executor);
      try {
        await executor?.execute(request, bus);
      } finally {
        running.delete(request.taskId);
      }
    },
    // A task that is not running has nothing to stop, and the host records that it is canceled.
    cancelTask: async (taskId, bus) => running.get(taskId)?.cancelTask(taskId, bus),
  };
}

/** One list of agents for the host, in which each runs the executor of the caller's tenant. */
export function mergeTeams(teams: ReadonlyMap<string, Team>): readonly HostedAgent[] {
  if (teams.size === 1) return teams.get('')?.agents ?? [];
  const merged = new Map<string, { agent: HostedAgent; executors: Map<string, AgentExecutor> }>();
  for (const [tenant, { agents }] of teams) {
    for (const agent of agents.filter(({ tenants }) => tenants?.includes(tenant) ?? true)) {
      const name = agent.name ?? (agent.card as { name: string }).name;
      const entry = merged.get(name) ?? { agent, executors: new Map() };
      const described = ({ executor: _, ...rest }: HostedAgent) => JSON.stringify(rest);
      if (entry.executors.has(tenant) || described(entry.agent) !== described(agent)) {
        throw new CitewireError('invalid_option', `Two agents are named "${name}". Give each its own name.`);
      }
      merged.set(name, entry);
      entry.executors.set(tenant, agent.executor);
    }
  }
  return [...merged.values()].map(({ agent, executors }) => ({
    ...agent,
    executor: byTenant(executors),
    tenants: [...executors.keys()],
  }));
}
