import { openStore } from '../store/index.js';
import { checkAgents } from './agents.js';
import { AGENTS_PATH, cardsOf } from './cards.js';
import { Engine } from './engine/engine.js';
import { Listener } from './listener.js';
import { isLoopback } from './loopback.js';
import { DEFAULT_LIMITS, type ErrorListener, type HostOptions, type Limits } from './options.js';
import { createDispatch } from './protocol/operations.js';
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

/** Runs a job now and then every `ms`, never two at once. */
function repeat(ms: number, job: () => Promise<void>, onError: ErrorListener) {
  let running: Promise<void> | undefined;
  const run = () => {
    running ??= job()
      .catch((error) => onError(error, {}))
      .finally(() => {
        running = undefined;
      });
    return running;
  };
  const timer = setInterval(run, ms).unref();
  return {
    first: run(),
    async stop() {
      clearInterval(timer);
      await running;
    },
  };
}

/** Hosts agents over JSON-RPC, HTTP+JSON and gRPC, with every task kept in a database. */
export async function startHost(options: HostOptions): Promise<Host> {
  const { onError = () => {}, recover = true, retentionDays } = options;
  const { host, limits } = checkOptions(options);
  const agents = checkAgents(options.agents);
  const store = await openStore(options.db);
  const engine = new Engine(store, agents, limits, onError);
  const services = { agents, engine, limits, onError };
  const dispatch = createDispatch(services);
  const cards = new Map<string, ReturnType<typeof cardsOf>>();
  const loadGrpc = async () => (await import('./bindings/grpc.js')).createGrpc(dispatch, limits);
  const listener = new Listener(createRouter(services, dispatch, cards), loadGrpc, onError);

  const url = await listener.listen(options.port, host).catch(async (error) => {
    await store.close();
    throw error;
  });
  for (const agent of agents.values()) cards.set(agent.name, cardsOf(agent, url, cards.size === 0));

  const recovery = repeat(RECOVER_EVERY_MS, () => engine.recover(!recover), onError);
  const retention =
    retentionDays === undefined
      ? undefined
      : repeat(
          RETENTION_EVERY_MS,
          () => engine.deleteEndedBefore(Math.floor(Date.now() - retentionDays * DAY_MS)),
          onError,
        );
  await recovery.first;

  let closing: Promise<void> | undefined;
  async function close() {
    await recovery.stop();
    await engine.drain(limits.drainMs);
    await Promise.all([listener.close(), retention?.stop()]);
    await store.close();
  }

  return {
    url,
    agents: [...agents.keys()],
    get load() {
      return engine.load;
    },
    agentUrl(name) {
      if (!agents.has(name)) throw new RangeError(`This host has no agent named "${name}".`);
      // With the slash, the card's well-known path resolves beneath it.
      return `${url}${AGENTS_PATH}/${name}/`;
    },
    close() {
      closing ??= close();
      return closing;
    },
  };
}
