import type { RequestContext } from '@a2a-js/sdk/server';
import { openStore } from '../store/index.js';
import { checkAgents } from './agents.js';
import { createAuthenticator } from './auth/authenticator.js';
import { Directory } from './auth/directory.js';
import { Gate } from './auth/gate.js';
import { agentPath, Cards } from './cards/cards.js';
import { type Colleague, colleague } from './colleague.js';
import { checkAgentsAgainst, checkSettings } from './config/settings.js';
import { Engine } from './engine/engine.js';
import type { Additions, HostParts } from './feature.js';
import { Listener, tlsTerminator } from './listener.js';
import type { ErrorListener, HostOptions } from './options.js';
import { createDispatch, type Dispatch } from './protocol/operations.js';
import { Jobs } from './repeat.js';
import { createRouter } from './router.js';
import { schedule, scheduleRecovery } from './schedule.js';

const RETENTION_EVERY_MS = 3_600_000;
const DAY_MS = 86_400_000;

export interface Host {
  /** The address that callers use, where the first agent also answers. */
  readonly url: string;
  /** The origin on which it listens. It is `url` unless `publicUrl` is set. */
  readonly address: string;
  /** The agents' names, in the order given. */
  readonly agents: readonly string[];
  /** How many tasks are running here, and how many streams and blocking calls wait for events. */
  readonly load: { tasks: number; followers: number };
  /** The address of an agent, under which its card is found. */
  agentUrl(name: string, tenant?: string): string;
  /** Lets an executor call another agent of this host, in the name of the caller of `request`. */
  colleague(name: string, request: RequestContext): Colleague;
  /** Refuses new work, lets running tasks finish for up to `limits.drainMs`, and closes. */
  close(): Promise<void>;
}

/** All that can be refused before a database is opened or a port bound. */
async function prepare(options: HostOptions, onError: ErrorListener) {
  const settings = checkSettings(options);
  const agents = checkAgents(options.agents);
  checkAgentsAgainst(settings, [...agents.values()]);
  const cardKeys = (options.cardKeys ?? []).map(async (key) => (await import('./cards/keys.js')).readSigningKey(key));
  return {
    settings,
    agents,
    cardKeys: await Promise.all(cardKeys),
    directory: new Directory(agents, settings.tenants),
    tls: tlsTerminator(settings),
    auth: settings.auth && { ...(await createAuthenticator(settings.auth, onError)), scopes: settings.auth.scopes },
  };
}

/** Hosts agents over JSON-RPC, HTTP+JSON and gRPC, with every task kept in a database. */
export async function startHost(options: HostOptions): Promise<Host> {
  const { onError = () => {}, recover = true, retentionDays } = options;
  const { settings, agents, cardKeys, directory, tls, auth } = await prepare(options, onError);
  const { limits } = settings;
  const store = typeof options.db === 'object' ? options.db : await openStore(options.db);
  const engine = new Engine(store, agents, limits, onError);
  const isShared = auth !== undefined || settings.tenants.length > 0;
  const gate = new Gate({ directory, auth, isShared, sql: store.database, onError });
  const [recovery, jobs] = [new Jobs(onError), new Jobs(onError)];
  const added: Additions[] = [];
  const cards = new Cards(directory, cardKeys, () => ({ origin: parts.origin, auth: settings.auth, added }));
  let listener: Listener | undefined;
  let address: string;
  let unguarded: Dispatch;
  const dispatch = gate.guard((incoming) => unguarded(incoming));
  const parts: HostParts & { origin: string; isDraining: boolean } = {
    ...{ agents, engine, limits, onError, store, directory, dispatch },
    origin: '',
    isDraining: false,
    card: async (agent, tenant = '') => (await cards.of(tenant, agent, '1.0')).json,
    extendedCard: async ({ scope }) => (await cards.of(scope.tenant, scope.agent, 'extended')).json,
    repeat: (ms, job) => void jobs.repeat(ms, job),
    schedule: (name, ms, job) => void schedule(jobs, store.database, name, ms, job),
  };

  let closing: Promise<void> | undefined;
  async function close() {
    parts.isDraining = true;
    await recovery.stop();
    await engine.drain(limits.drainMs);
    const stopped = jobs.stop();
    await Promise.all(
      added.map(async (each) => each.close?.()).map((step) => step.catch((error) => onError(error, {}))),
    );
    await Promise.all([listener?.close(), stopped]);
    if (store !== options.db) await store.close();
  }

  try {
    for (const feature of options.features ?? []) added.push(await feature(parts));
    unguarded = createDispatch(parts);
    const routes = [...cards.routes, ...added.flatMap((each) => each.routes ?? [])];
    const upgrades = added.flatMap((each) => each.upgrades ?? []);
    const router = createRouter({ gate, settings, routes, upgrades, dispatch, limits, onError });
    const loadGrpc = async () => (await import('./bindings/grpc.js')).createGrpc(dispatch, limits);
    listener = new Listener(router, tls, loadGrpc, onError);
    address = await listener.listen(options.port, settings.host);
    parts.origin = settings.publicUrl ?? address;
    for (const each of added) await each.start?.();
  } catch (error) {
    await close();
    throw error;
  }
  if (retentionDays !== undefined) {
    parts.repeat(RETENTION_EVERY_MS, () => engine.deleteEndedBefore(Math.floor(Date.now() - retentionDays * DAY_MS)));
  }
  await scheduleRecovery(recovery, engine, agents.keys(), !recover);

  return {
    url: parts.origin,
    address,
    agents: [...agents.keys()],
    get load() {
      return engine.load;
    },
    agentUrl(name, tenant = '') {
      if (!agents.has(name)) throw new RangeError(`This host has no agent named "${name}".`);
      if (!directory.has(tenant)) throw new RangeError(`This host has no tenant named "${tenant}".`);
      // With the slash, the card's well-known path resolves beneath it.
      return `${parts.origin}${agentPath(tenant, name)}/`;
    },
    colleague: (name, request) => colleague(unguarded, directory, name, request),
    close() {
      closing ??= close();
      return closing;
    },
  };
}
