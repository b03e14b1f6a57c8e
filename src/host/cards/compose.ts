import { AgentCard } from '@a2a-js/sdk';
import type { Agent } from '../agents.js';
import { declareSecurity } from '../auth/declare.js';
import type { AuthSettings } from '../auth/settings.js';
import type { Additions, AgentAddress, CardInterface } from '../feature.js';
import { completeForm } from './canonical.js';

/** Who asks: a client of 1.0, one that may be of 0.3, or an authenticated one for the extended card. */
export type Edition = '1.0' | '0.3' | 'extended';

export interface CardSetting {
  readonly origin: string;
  readonly auth: AuthSettings | undefined;
  readonly added: readonly Additions[];
}

function interfacesOf(agent: Agent, address: AgentAddress, { origin, added }: CardSetting): CardInterface[] {
  const { url, tenant } = address;
  const { protocol, hostname, port, pathname } = new URL(origin);
  // A gRPC address has no path, so the tenant field says whom a call is for. Version 0.3 has no such field.
  const target = `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
  const grpc = pathname === '/' ? [{ url: target, protocolBinding: 'GRPC', ...(tenant && { tenant }) }] : [];
  const http = ['JSONRPC', 'HTTP+JSON'].map((protocolBinding) => ({ url, protocolBinding }));
  return [
    ...[...http, ...grpc].map((each) => ({ ...each, protocolVersion: '1.0' })),
    ...added.flatMap((each) => each.interfaces?.(agent, address) ?? []),
    ...[...http, ...(tenant ? [] : grpc)].map((each) => ({ ...each, protocolVersion: '0.3' })),
  ];
}

/** An agent's card as wire JSON, with this host's interfaces, capabilities and security. */
export function composeCard(agent: Agent, address: AgentAddress, edition: Edition, setting: CardSetting): object {
  const own = AgentCard.toJSON((edition === 'extended' && agent.extendedCard) || agent.card) as {
    capabilities: { extensions?: object[] };
    skills?: { id: string }[];
  };
  const security = setting.auth && declareSecurity(setting.auth, edition === '0.3');
  const supportedInterfaces = interfacesOf(agent, address, setting);
  return completeForm({
    ...own,
    supportedInterfaces,
    capabilities: Object.assign(own.capabilities, ...setting.added.map((each) => each.capabilities), {
      extensions: [...(own.capabilities.extensions ?? []), ...(security?.extensions ?? [])],
    }),
    ...security?.card,
    skills: (own.skills ?? []).map((skill) => ({ ...skill, ...security?.skill(skill.id) })),
    // What a client of version 0.3 looks for. One of 1.0 ignores these.
    ...(edition === '0.3' && {
      url: address.url,
      preferredTransport: 'JSONRPC',
      additionalInterfaces: supportedInterfaces
        .filter(({ protocolVersion }) => protocolVersion === '0.3')
        .map(({ url, protocolBinding }) => ({ url, transport: protocolBinding })),
      protocolVersion: '0.3.0',
      ...(agent.extendedCard && { supportsAuthenticatedExtendedCard: true }),
    }),
  });
}
