import { AgentCard } from '@a2a-js/sdk';
import type { AgentExecutor } from '@a2a-js/sdk/server';
import { z } from 'zod';
import type { HostedAgent } from './options.js';

/** An agent whose definition has been checked. */
export interface Agent extends Pick<HostedAgent, 'tenants' | 'routesBySkill' | 'clientContexts'> {
  readonly name: string;
  /** Its interfaces are empty: each served card gets its own. */
  readonly card: AgentCard;
  readonly extendedCard: AgentCard | undefined;
  /** The ids of the skills on both cards. */
  readonly skills: readonly string[];
  readonly executor: AgentExecutor;
  readonly rerunnable: boolean;
  readonly validateInputModes: boolean;
}

const method = z.custom((value) => typeof value === 'function', 'expected a function');
const definition = z.object({
  name: z
    .string()
    .regex(/^[a-z\d][\w.-]{0,63}$/i, 'expected up to 64 letters, digits, dots, hyphens and underscores')
    .optional(),
  card: z.object({ name: z.string().min(1) }),
  executor: z.object({ execute: method }),
  rerunnable: z.boolean().optional(),
  validateInputModes: z.boolean().optional(),
  extendedCard: z.object({}).optional(),
  tenants: z.array(z.string()).min(1).optional(),
  routesBySkill: z.boolean().optional(),
  clientContexts: z.boolean().optional(),
});

function nameFrom(title: string): string {
  const words = title.toLowerCase().match(/[a-z\d]+/g);
  return words?.join('-').slice(0, 64) ?? 'agent';
}

function checkCard(wire: object, extendedAgentCard: boolean): AgentCard {
  const card = AgentCard.fromJSON(wire);
  if ([card, ...card.skills].some(({ securityRequirements }) => securityRequirements.length > 0)) {
    throw new TypeError(
      `The card of "${card.name}" has securityRequirements, which the host cannot enforce. Remove them and set \`auth\`, which the card then declares.`,
    );
  }
  const { streaming = true, extensions = [] } = card.capabilities ?? {};
  return {
    ...card,
    supportedInterfaces: [],
    securitySchemes: {},
    // Filling in the interfaces would break them.
    signatures: [],
    capabilities: { streaming, pushNotifications: false, extendedAgentCard, extensions },
  };
}

function checkAgent(hosted: HostedAgent, index: number): Agent {
  const issue = definition.safeParse(hosted).error?.issues[0];
  if (issue) throw new TypeError(`Agent ${index + 1} is not valid: ${issue.path.join('.') || 'it'}: ${issue.message}.`);
  const card = checkCard(hosted.card, hosted.extendedCard !== undefined);
  const extendedCard = hosted.extendedCard && checkCard({ ...hosted.card, ...hosted.extendedCard }, true);
  return {
    name: hosted.name ?? nameFrom(card.name),
    card,
    extendedCard,
    skills: [...card.skills, ...(extendedCard?.skills ?? [])].map(({ id }) => id),
    tenants: hosted.tenants,
    routesBySkill: hosted.routesBySkill,
    clientContexts: hosted.clientContexts,
    executor: hosted.executor,
    rerunnable: hosted.rerunnable ?? false,
    validateInputModes: hosted.validateInputModes ?? false,
  };
}

/** The agents by name, in the order given. The first also answers where no agent is named. */
export function checkAgents(hosted: readonly HostedAgent[]): ReadonlyMap<string, Agent> {
  const agents = new Map<string, Agent>();
  for (const agent of hosted.map(checkAgent)) {
    if (agents.has(agent.name)) throw new TypeError(`Two agents are named "${agent.name}". Give each its own name.`);
    agents.set(agent.name, agent);
  }
  if (agents.size === 0) throw new TypeError('A host needs at least one agent.');
  return agents;
}
