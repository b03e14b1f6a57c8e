import { VersionNotSupportedError } from '@a2a-js/sdk/errors';
import { type RequestHeaders, ServerCallContext, STATE_HEADERS_KEY, UnauthenticatedUser } from '@a2a-js/sdk/server';
import type { Scope } from '../../store/index.js';
import type { Agent } from '../agents.js';
import type { Prefixes } from '../auth/directory.js';
import type { Grant, Presented } from '../auth/identity.js';
import type { Operation } from './operations.js';

export type Version = '1.0' | '0.3';

/** A call as a binding hands it over, with nothing checked. */
export interface Incoming extends Prefixes, Presented {
  readonly operation: Operation;
  /** The request as wire JSON of version 1.0. */
  readonly params: unknown;
  /** The version whose form the call came in. */
  readonly version: Version;
  /** Set by a router that has just authenticated the caller. It stands for the headers and the certificate. */
  readonly grant?: Grant | undefined;
  /** Set by the gate, once the call is allowed. */
  readonly scope?: Scope | undefined;
  /** Takes what to do if the caller goes away. */
  onGone(listener: () => void): void;
}

/** A call that has been let in. */
export interface Call {
  readonly agent: Agent;
  readonly scope: Scope;
  readonly context: ServerCallContext;
}

const textOf = (header: string | string[] | undefined) => String(header ?? '').trim();

/** The version that a caller asks for. The patch number does not count, and silence means 0.3. */
export function requestedVersion(headers: RequestHeaders): Version {
  const asked = textOf(headers['a2a-version']) || '0.3';
  const version = /^(1\.0|0\.3)(\.\d+)?$/.exec(asked)?.[1];
  if (version) return version as Version;
  throw new VersionNotSupportedError(`A2A-Version ${asked.slice(0, 40)} is not supported. This host has 1.0 and 0.3.`);
}

export function callContext(scope: Scope, version: string, extensions: string[], headers: RequestHeaders) {
  const context = new ServerCallContext({
    user: scope.caller ? { isAuthenticated: true, userName: scope.caller } : new UnauthenticatedUser(),
    tenant: scope.tenant || undefined,
    requestedVersion: version,
    requestedExtensions: extensions.length > 0 ? extensions : undefined,
    state: new Map([[STATE_HEADERS_KEY, headers]]),
  });
  for (const uri of extensions) context.addActivatedExtension(uri);
  return context;
}

/** Sets up a call that the gate has allowed: in which version, and with which extensions. */
export async function admit(agents: ReadonlyMap<string, Agent>, incoming: Incoming): Promise<Call> {
  const { headers, version, scope } = incoming;
  const agent = scope && agents.get(scope.agent);
  if (!scope || !agent) throw new Error('A call came past the gate.');
  if (requestedVersion(headers) !== version) {
    throw new VersionNotSupportedError(
      `This is a call of A2A ${version}: send "A2A-Version: ${version}" with it. Without that, 0.3 is assumed.`,
    );
  }
  const asked = textOf(headers['a2a-extensions'] ?? headers['x-a2a-extensions']).split(/\s*,\s*/);
  const extensions = (agent.card.capabilities?.extensions ?? [])
    .map(({ uri }) => uri)
    .filter((uri) => asked.includes(uri));
  return { agent, scope, context: callContext(scope, version, extensions, headers) };
}
