import { openStore } from '../store/index.js';
import { checkAgents } from './agents.js';
import { AGENTS_PATH, Cards } from './cards.js';
import { Engine } from './engine/engine.js';
import type { Additions, HostParts } from './feature.js';
import { Listener } from './listener.js';
import { isLoopback } from './loopback.js';
import { DEFAULT_LIMITS, type HostOptions, type Limits } from './options.js';
import { createDispatch, type Dispatch } from './protocol/operations.js';
import { Jobs } from './repeat.js';
import { createRouter } from './router.js';

const RECOVER_EVERY_MS = 1000;
const RETENTION_EVERY_MS = 3_600_000;
const DAY_MS = 86_400_000;

export interface Host {
  /** The origin, where the first agent also answers. */
  readonly url: string;
  /** The agents' names, in the order given. */
  readonly agents: readonly string[];
  /** How many tasks are running here, and how many streams and blocking calls wait for events. */
  readonly load: { tasks: number; followers: number };
  /** The address of an agent, under which its card is found. */
  agentUrl(name: string): string;
  /** Refuses new work, lets running tasks finish for up to `limits.drainMs`, and closes. */
  close(): Promise<void>;
}

function checkOptions({ host = '127.0.0.1', limits = {}, retentionDays }: HostOptions): {
  host: string;
  limits: Limits;
} {
  if (!isLoopback(host)) {
    throw new RangeError(
      `Will not listen on ${host}: without authentication, the host serves loopback addresses only.`,
    );
  }
  const given = Object.entries(limits).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!(name in DEFAULT_LIMITS)) throw new RangeError(`There is no limit named ${name}.`);
    const least = name === 'drainMs' ? 0 : 1;
    if (!Number.isInteger(value) || value < least || value >= 2 ** 31) {
      throw new RangeError(`limits.${name} must be a whole number from ${least} to ${2 ** 31 - 1}.`);
    }
  }
  if (retentionDays !== undefined && !(retentionDays > 0)) throw new RangeError('retentionDays must be above 0.');
  return { host: host.replace(/^\[|\]$/g, ''), limits: { ...DEFAULT_LIMITS, ...Object.fromEntries(given) } };
}

/** Hosts agents over JSON-RPC, HTTP+JSON and gRPC, with every task kept in a database. */
export async function startHost(options: HostOptions): Promise<Host> {
  const { onError = () => {}, recover = true, retentionDays } = options;
  const { host, limits } = checkOptions(options);
  const agents = checkAgents(options.agents);
  const store = await openStore(options.db);
  const engine = new Engine(store, agents, limits, onError);
  const [recovery, jobs] = [new Jobs(onError), new Jobs(onError)];
  const added: Additions[] = [];
  const cards = new Cards(agents, added, () => parts.origin);
  let listener: Listener | undefined;
  let dispatch: Dispatch;
  const parts: HostParts & { origin: string } = {
    agents,
    engine,
    limits,
    onError,
    store,
    origin: '',
    dispatch: (incoming) => dispatch(incoming),
    card: async (agent) => cards.of(agent)['1.0'].json,
    repeat: (ms, job) => void jobs.repeat(ms, job),
  };

  let closing: Promise<void> | undefined;
  async function close() {
    await recovery.stop();
    await engine.drain(limits.drainMs);
    const stopped = jobs.stop();
    await Promise.all(
      added.map(async (each) => each.close?.()).map((step) => step.catch((error) => onError(error, {}))),
    );
    await Promise.all([listener?.close(), stopped]);
    await store.close();
  }

  try {
    for (const feature of options.features ?? []) added.push(await feature(parts));
    dispatch = createDispatch(parts);
    const routes = [cards.route, ...added.flatMap((each) => each.routes ?? [])];
    const upgrades = added.flatMap((each) => each.upgrades ?? []);
    const loadGrpc = async () => (await import('./bindings/grpc.js')).createGrpc(dispatch, limits);
    listener = new Listener(createRouter(parts, routes, upgrades), loadGrpc, onError);
    parts.origin = await listener.listen(options.port, host);
    for (const each of added) await each.start?.();
  } catch (error) {
    await close();
    throw error;
  }
  if (retentionDays !== undefined) {
    parts.repeat(RETENTION_EVERY_MS, () => engine.deleteEndedBefore(Math.floor(Date.now() - retentionDays * DAY_MS)));
  }
  await recovery.repeat(RECOVER_EVERY_MS, () => engine.recover(!recover));

  return {
    url: parts.origin,
    agents: [...agents.keys()],
    get load() {
      return engine.load;
    },
    agentUrl(name) {
      if (!agents.has(name)) throw new RangeError(`This host has no agent named "${name}".`);
      // With the slash, the card's well-known path resolves beneath it.
      return `${parts.origin}${AGENTS_PATH}/${name}/`;
    },
    close() {
      closing ??= close();
      return closing;
    },
  };
}
