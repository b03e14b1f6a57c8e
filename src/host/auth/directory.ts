import type { Agent } from '../agents.js';
import { invalidField, Refusal } from '../protocol/errors.js';

/** The agent and the tenant that the prefixes of an address name. */
export interface Prefixes {
  readonly agent: string | undefined;
  readonly tenant?: string | undefined;
}

/** Joins a tenant and an agent in a `tenant` field. No name holds it, and a URL need not escape it. */
const JOIN = '~';

/** The tenants of a host, and the agents that each can reach. The default tenant, '', always exists. */
export class Directory {
  readonly #agents = new Map<string, Agent[]>();

  constructor(
    private readonly all: ReadonlyMap<string, Agent>,
    tenants: readonly string[],
  ) {
    for (const tenant of ['', ...tenants]) {
      if (all.has(tenant)) throw new TypeError(`"${tenant}" names both a tenant and an agent. Rename one.`);
      const serving = [...all.values()].filter((agent) => agent.tenants?.includes(tenant) ?? true);
      this.#agents.set(tenant, serving);
    }
    for (const { name, tenants: served = [] } of all.values()) {
      const unknown = served.find((tenant) => !this.has(tenant));
      if (unknown) throw new TypeError(`The agent "${name}" is for the tenant "${unknown}", which is not in tenants.`);
    }
  }

  has(tenant: string): boolean {
    return this.#agents.has(tenant);
  }

  agentsOf(tenant: string): readonly Agent[] {
    const agents = this.#agents.get(tenant);
    if (!agents) throw new Refusal('METHOD_NOT_FOUND', 'No tenant is at this address.');
    return agents;
  }

  /** The tenant's first agent answers where none is named. */
  agent(tenant: string, name: string | undefined): Agent {
    const agent = this.agentsOf(tenant).find((each) => name === undefined || each.name === name);
    if (!agent) throw new Refusal('METHOD_NOT_FOUND', 'No agent is at this address.');
    return agent;
  }

  /** The `tenant` field that leads to an agent where an address has no path. */
  fieldFor(tenant: string, agent: Agent): string | undefined {
    const isFirst = agent === this.agentsOf(tenant)[0];
    if (tenant === '') return isFirst ? undefined : agent.name;
    return isFirst ? tenant : `${tenant}${JOIN}${agent.name}`;
  }

  /** Adds what a request's `tenant` field names, which is a tenant, an agent or both, to what its address does. */
  combine(prefixes: Prefixes, field: unknown): Prefixes {
    if (field === undefined || field === '') return prefixes;
    const [first = '', second, third] = typeof field === 'string' ? field.split(JOIN, 3) : [];
    const isAgentAlone = second === undefined && this.all.has(first);
    const [tenant, agent] = isAgentAlone ? [undefined, first] : [first, second];
    const isKnown = tenant !== '' && (!tenant || this.has(tenant)) && (agent === undefined || this.all.has(agent));
    if (!isKnown || third !== undefined) throw invalidField('tenant', 'is not known here');
    const differs = (a?: string, b?: string) => a !== undefined && b !== undefined && a !== b;
    if (differs(tenant, prefixes.tenant) || differs(agent, prefixes.agent)) {
      throw invalidField('tenant', 'differs from what the address names');
    }
    return { tenant: tenant ?? prefixes.tenant, agent: agent ?? prefixes.agent };
  }
}
