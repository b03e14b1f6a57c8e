import type { AgentExecutor } from '@a2a-js/sdk/server';
import type { Store } from '../store/index.js';
import type { AuthOptions } from './auth/settings.js';
import type { KeyInput } from './cards/keys.js';
import type { Feature } from './feature.js';

export interface HostedAgent {
  /** Names the agent in its URL and in its stored tasks. By default it is made from the card's name. */
  name?: string;
  /** An Agent Card as wire JSON. The host fills in its interfaces. */
  card: object;
  executor: AgentExecutor;
  /** Whether the executor may be run again on the same message after a crash. */
  rerunnable?: boolean;
  /** Whether to refuse parts whose media type is not among the card's input modes. */
  validateInputModes?: boolean;
  /** Fields that replace those of `card` for authenticated callers. */
  extendedCard?: object;
  /** The tenants that can reach it, with '' for the default one. By default, all. */
  tenants?: readonly string[];
  /** Whether the executor keeps to the skill that `requestedSkill` gives, so that only that skill's scopes are needed. */
  routesBySkill?: boolean;
  /** Whether the executor keeps callers apart by itself, so that on a shared host they may choose their own contextId. */
  clientContexts?: boolean;
}

const MIB = 1024 * 1024;

export const DEFAULT_LIMITS = {
  /** The largest request, in bytes. */
  requestBytes: 32 * MIB,
  /** How deep a request's JSON may nest. */
  nesting: 100,
  /** How many tasks may run at once. */
  concurrentTasks: 1000,
  /** How many streams and blocking calls may wait for events at once. */
  followers: 10_000,
  /** The largest log of one task, in characters. */
  taskSize: 256 * MIB,
  /** How long a stream's reader may accept nothing before it is cut off, in milliseconds. */
  stalledReaderMs: 60_000,
  /** How often a quiet stream gets a heartbeat, in milliseconds. */
  heartbeatMs: 15_000,
  /** How long `close` lets running tasks finish, in milliseconds. */
  drainMs: 25_000,
};
export type Limits = Readonly<typeof DEFAULT_LIMITS>;

/** Hears what callers are not told: executors' exceptions, failed writes. */
export type ErrorListener = (error: unknown, where: { taskId?: string }) => void;

export interface HostOptions {
  agents: readonly HostedAgent[];
  /** The path of a SQLite file or the URL of a PostgreSQL database. A store that is already open is left open. */
  db: string | Store;
  /** One port serves every binding. 0 picks a free one. */
  port: number;
  /** The default is 127.0.0.1. Any address but a loopback one needs `auth` and `tls`. */
  host?: string;
  /** How callers prove who they are, and what each may do. The cards declare it. */
  auth?: AuthOptions;
  /** A certificate chain and its key in PEM, or 'proxy' if a proxy in front ends TLS. */
  tls?: { cert: string; key: string } | 'proxy';
  /** The address that callers use, and the cards give. By default, the one on which the host listens. */
  publicUrl?: string;
  /** The tenants beside the default one. */
  tenants?: readonly string[];
  /** Private keys, each of which signs every card. */
  cardKeys?: readonly KeyInput[];
  limits?: Partial<Limits>;
  /** Whether to rerun or fail the tasks that dead hosts left in progress. The default is true. */
  recover?: boolean;
  /** Deletes tasks that ended more than this many days ago. By default nothing is ever deleted. */
  retentionDays?: number;
  /** Optional parts, such as further bindings and routes. */
  features?: readonly Feature[];
  onError?: ErrorListener;
}
