import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Store } from '../store/index.js';
import type { Agent } from './agents.js';
import type { Directory } from './auth/directory.js';
import type { Identity } from './auth/identity.js';
import type { Exchange } from './bindings/exchange.js';
import type { Dispatch, Services } from './protocol/operations.js';

/** What a feature may use of its host. */
export interface HostParts extends Services {
  readonly store: Store;
  /** Authenticates each call by its `headers`, and runs it. */
  readonly dispatch: Dispatch;
  /** Where callers reach the host. It is known from `start` on. */
  readonly origin: string;
  /** An agent's public card as wire JSON, from `start` on. */
  card(agent: string, tenant?: string): Promise<string>;
  /** The tenants, and the agents that each can reach. */
  readonly directory: Directory;
  /** True once the host has begun to close. */
  readonly isDraining: boolean;
  /** Runs a job now and then every `ms`, never two at once, until the host closes. Errors go to `onError`. */
  repeat(ms: number, job: () => Promise<void>): void;
  /** The same, but of the hosts on one database, one runs it each period. */
  schedule(name: string, ms: number, job: () => Promise<void>): void;
}

/** A request that has been let in. */
export interface Visit {
  /** On a public route, the anonymous caller of the tenant that the path names. */
  readonly identity: Identity;
  /** The agent that the path's prefix names, if it names one. */
  readonly agent: string | undefined;
  /** The named groups of the route's pattern, percent-decoded. */
  readonly params: Readonly<Record<string, string | undefined>>;
  /** Runs calls with this request's credentials and tenant prefix. Each is authorised anew. */
  readonly dispatch: Dispatch;
}

interface Place {
  /** Matched against what follows the optional prefixes `/tenants/NAME` and `/agents/NAME`. */
  readonly path: string | RegExp;
  /**
   * Who may come: `public` is anyone, `caller` anyone authenticated, and `{ scope }` those who hold that scope.
   * `probe` is `public` under any Host header, for health checks, which address a host by its IP address.
   */
  readonly access: 'probe' | 'public' | 'caller' | { readonly scope: string };
}

export interface Route extends Place {
  /** GET includes HEAD. */
  readonly method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** A `Refusal` that it throws is sent to the caller. */
  handle(exchange: Exchange, visit: Visit): Promise<void> | void;
}

export interface Upgrade extends Place {
  handle(request: IncomingMessage, socket: Duplex, head: Buffer, visit: Visit): Promise<void> | void;
}

/** An entry of a card's `supportedInterfaces`, as wire JSON. */
export interface CardInterface {
  url: string;
  protocolBinding: string;
  protocolVersion: string;
  tenant?: string;
}

/** Where a card says that its agent is. */
export interface AgentAddress {
  /** The agent's HTTP address, prefixes included. */
  readonly url: string;
  /** The `tenant` field that leads to the same place, for a binding whose address has no path. */
  readonly tenant: string | undefined;
}

export interface Additions {
  /** Tried in order, before the HTTP bindings. */
  readonly routes?: readonly Route[];
  readonly upgrades?: readonly Upgrade[];
  /** Set on every agent's card. */
  readonly capabilities?: { readonly pushNotifications?: boolean };
  /** Listed after the standard bindings. */
  interfaces?(agent: Agent, address: AgentAddress): CardInterface[];
  /** Called once the host listens, before any task is recovered. */
  start?(): Promise<void> | void;
  /** Called when running tasks have drained, before connections and the store close. Also after a failed start. */
  close?(): Promise<void> | void;
}

/** An optional part of a host. It is called once, before the host listens. */
export type Feature = (host: HostParts) => Promise<Additions> | Additions;
