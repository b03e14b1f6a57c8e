import { holdsContext } from '../../store/contexts.js';
import type { Scope, Sql } from '../../store/index.js';
import type { Agent } from '../agents.js';
import type { ErrorListener } from '../options.js';
import type { Incoming } from '../protocol/admit.js';
import { invalidField, Refusal } from '../protocol/errors.js';
import type { Dispatch } from '../protocol/operations.js';
import type { Authenticator } from './authenticator.js';
import type { Directory } from './directory.js';
import { untilExpiry } from './expiry.js';
import { ANONYMOUS, type Grant, type Identity, type Presented } from './identity.js';
import { fieldOf, isSend, requireScopes, scopesNeeded } from './scopes.js';
import { ANY_TENANT, type AuthSettings } from './settings.js';

export interface GateParts {
  directory: Directory;
  /** Absent on a host without authentication. */
  auth: (Authenticator & Pick<AuthSettings, 'scopes'>) | undefined;
  /** Whether tasks of different callers or tenants meet on this host. */
  isShared: boolean;
  sql: Sql;
  onError: ErrorListener;
}

const ANYONE: Grant = { ...ANONYMOUS, tenant: ANY_TENANT, scopes: [] };
const STREAMS = ['SendStreamingMessage', 'SubscribeToTask'];

/** Decides who a caller is, in which tenant, and what it may do. Every binding and route goes through it. */
export class Gate {
  readonly #scopesNeeded: ReturnType<typeof scopesNeeded> | undefined;

  constructor(private readonly parts: GateParts) {
    this.#scopesNeeded = parts.auth && scopesNeeded(parts.auth.scopes);
  }

  authenticate(presented: Presented): Promise<Grant> | Grant {
    return this.parts.auth?.authenticate(presented) ?? ANYONE;
  }

  knownTenant(tenant: string): string {
    this.parts.directory.agentsOf(tenant);
    return tenant;
  }

  /** Lets a request in to a feature's route. */
  async visit(presented: Presented, tenant: string | undefined, scope: string | undefined): Promise<Identity> {
    const { auth } = this.parts;
    const grant = await this.authenticate(presented);
    auth?.charge(grant);
    const identity = {
      tenant: this.knownTenant(this.#tenantOf(grant, tenant)),
      caller: grant.caller,
      expiresAt: grant.expiresAt,
    };
    if (auth) requireScopes(grant, scope === undefined ? auth.scopes.all : [scope]);
    return identity;
  }

  /** The dispatch that bindings are given. Nothing reaches `dispatch` unless it is allowed. */
  guard(dispatch: Dispatch): Dispatch {
    const { auth, directory, isShared } = this.parts;
    return async (incoming) => {
      const grant = incoming.grant ?? (await this.authenticate(incoming));
      auth?.charge(grant);
      const named = directory.combine(incoming, fieldOf(incoming.params, 'tenant'));
      const tenant = this.#tenantOf(grant, named.tenant);
      const agent = directory.agent(tenant, named.agent);
      if (this.#scopesNeeded) requireScopes(grant, this.#scopesNeeded(agent, incoming));
      const scope = { agent: agent.name, tenant, caller: grant.caller };
      if (isShared && isSend(incoming.operation)) await this.#checkContext(agent, scope, incoming);
      const admitted = { ...incoming, scope };
      return grant.expiresAt !== undefined && STREAMS.includes(incoming.operation)
        ? untilExpiry(dispatch, admitted, grant.expiresAt)
        : dispatch(admitted);
    };
  }

  #tenantOf(grant: Grant, named: string | undefined): string {
    if (grant.tenant === ANY_TENANT) return named ?? '';
    if ((named ?? grant.tenant) === grant.tenant && this.parts.directory.has(grant.tenant)) return grant.tenant;
    throw new Refusal(
      'FORBIDDEN',
      `The credential is not for ${named === undefined ? 'any tenant here' : 'this tenant'}.`,
    );
  }

  /**
   * Executors often keep a conversation under its contextId alone, so one caller must not bring another's. To refuse
   * only those would show which exist: a caller may bring no context but one that it was given.
   */
  async #checkContext(agent: Agent, scope: Scope, { params }: Incoming): Promise<void> {
    const message = fieldOf(params, 'message');
    const contextId = fieldOf(message, 'contextId', 'context_id');
    if (agent.clientContexts || !contextId || fieldOf(message, 'taskId', 'task_id')) return;
    const isId = typeof contextId === 'string' && /^\P{Cc}{1,512}$/u.test(contextId);
    const failed = (error: unknown) => {
      this.parts.onError(error, {});
      throw new Refusal('UNAVAILABLE', 'The host could not read its database.');
    };
    if (isId && (await holdsContext(this.parts.sql, scope, contextId).catch(failed))) return;
    throw invalidField('message.contextId', 'is not a context of yours. Leave it out to start one.');
  }
}
