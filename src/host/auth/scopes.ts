import type { RequestContext } from '@a2a-js/sdk/server';
import type { Agent } from '../agents.js';
import type { Incoming } from '../protocol/admit.js';
import { invalidField } from '../protocol/errors.js';
import { isObject } from '../protocol/requests.js';
import type { Grant } from './identity.js';
import { missingScopes } from './refusals.js';
import { type AuthSettings, OPERATION_GROUPS } from './settings.js';

type Rules = AuthSettings['scopes'];

/** A field of a request that has not been validated yet, which may go by its protobuf name. */
export function fieldOf(value: unknown, name: string, protoName = name): unknown {
  return isObject(value) ? (value[name] ?? value[protoName] ?? undefined) : undefined;
}

export const isSend = (operation: string) => operation === 'SendMessage' || operation === 'SendStreamingMessage';

/** A2A has no field that picks a skill. A caller names one in the message's `metadata.skillId`. */
export function requestedSkill({ userMessage }: Pick<RequestContext, 'userMessage'>): string | undefined {
  const id = userMessage.metadata?.skillId;
  return typeof id === 'string' ? id : undefined;
}

/** The scopes that each operation needs beyond `all`. Streaming is no way around what sending needs. */
export function operationScopes({ operations }: Rules): Record<string, readonly string[]> {
  const entries = Object.entries(OPERATION_GROUPS).flatMap(([group, members]) =>
    members.map((name) => {
      const keys = [group, name, ...(isSend(name) ? ['SendMessage'] : [])];
      return [name, [...new Set(keys.flatMap((key) => operations[key] ?? []))]] as const;
    }),
  );
  return Object.fromEntries(entries.filter(([, scopes]) => scopes.length > 0));
}

export const skillScopes = ({ skills }: Rules, id: string): string[] => (Object.hasOwn(skills, id) && skills[id]) || [];

export function requireScopes({ scopes }: Grant, needed: readonly string[]): void {
  const missing = needed.filter((scope) => !scopes.includes(scope));
  if (missing.length > 0) throw missingScopes([...new Set(missing)]);
}

/** The skills that a message could set off: all the agent's, unless it keeps to the one that the message names. */
function skillsAtStake(agent: Agent, params: unknown): readonly string[] {
  const named = fieldOf(fieldOf(fieldOf(params, 'message'), 'metadata'), 'skillId');
  if (!agent.routesBySkill || named === undefined) return agent.skills;
  if (typeof named === 'string' && agent.skills.includes(named)) return [named];
  throw invalidField('message.metadata.skillId', 'is not a skill of this agent');
}

/** Makes the function that says which scopes a call needs. */
export function scopesNeeded(rules: Rules): (agent: Agent, incoming: Incoming) => string[] {
  const byOperation = operationScopes(rules);
  return (agent, { operation, params }) => {
    const needed = [...rules.all, ...(byOperation[operation] ?? [])];
    if (!isSend(operation)) return needed;
    for (const id of skillsAtStake(agent, params)) needed.push(...skillScopes(rules, id));
    if (fieldOf(fieldOf(params, 'configuration'), 'taskPushNotificationConfig', 'task_push_notification_config')) {
      needed.push(...(byOperation.CreateTaskPushNotificationConfig ?? []));
    }
    return needed;
  };
}
