import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AgentExecutor } from '@a2a-js/sdk/server';
import type { Emission } from '../../contract/hop.js';
import type { NewRecord, Store } from '../../store/index.js';
import type { Owner } from '../../store/records/schema.js';
import { JWKS_PATH } from './jwks.js';
import { KEEPER_KEY, type Keeper } from './keeper.js';
import type { RecheckOptions } from './recheck.js';
import { openRecords, type Records, type RecordsOptions } from './records.js';
import { REFERENCE_PATH } from './references.js';
import { rowOfAnswer } from './stored.js';

const EXPIRE_EVERY_MS = 3_600_000;
const RECHECK_EVERY_MS = 60_000;

/** Has the answers of an executor recorded, if it uses `withCitations`. It works under any host of the official SDK. */
export function keeping(executor: AgentExecutor, records: Records): AgentExecutor {
  return keepingBy(executor, records, (emission, owner) => records.keep(emission, owner));
}

function keepingBy(
  executor: AgentExecutor,
  records: Records,
  keep: (emission: Emission, owner: Owner, taskId: string) => Promise<void>,
): AgentExecutor {
  const execute: AgentExecutor['execute'] = (request, bus) => {
    const { tenant = '', user, state } = request.context;
    const owner = { tenant, caller: user?.isAuthenticated ? user.userName : '' };
    const keeper: Keeper = {
      keep: (emission) => keep(emission, owner, request.taskId),
      evidence: records.references.evidenceFor(owner, request.taskId),
      keyring: records.keyring,
    };
    state.set(KEEPER_KEY, keeper);
    return executor.execute(request, bus);
  };
  return { execute, cancelTask: executor.cancelTask?.bind(executor) };
}

/** Answers a request for the public keys or for a referenced capture. False for any other request. */
export async function serveRecords(
  records: Records,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<boolean> {
  if (request.method !== 'GET' && request.method !== 'HEAD') return false;
  const [path = ''] = (request.url ?? '').replace(/^(?:\/(?:tenants|agents)\/[^/]+){0,2}/, '').split('?');
  const token = REFERENCE_PATH.exec(path)?.groups?.token;
  if (path !== JWKS_PATH && !token) return false;
  const body = token ? await records.references.read(token) : JSON.stringify(await records.keyring.jwks());
  response.writeHead(body === undefined ? 404 : 200, {
    'content-type': token ? 'text/plain; charset=utf-8' : 'application/jwk-set+json',
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  });
  response.end(body ?? 'There is no such capture, or its reference has expired.\n');
  return true;
}

export interface RecordsFeatureOptions extends Omit<RecordsOptions, 'db'> {
  /** Deletes the records of answers older than this. By default none is ever deleted. */
  retentionDays?: number;
  /** Whether to serve large captures by reference. The default is true. */
  publish?: boolean;
  /** Rechecks each answer's sources every so many `days`. By default none is rechecked. */
  recheck?: RecheckOptions & { days: number; tenants?: ReadonlyMap<string, RecheckOptions> };
}

/** What the feature uses of `HostParts`. */
interface Host {
  readonly store: Store;
  readonly engine: { attach(taskId: string, record: NewRecord): boolean };
  readonly origin: string;
  readonly agents: ReadonlyMap<string, { readonly executor: AgentExecutor }>;
  schedule(name: string, ms: number, job: () => Promise<void>): void;
}

const recordsOfStores = new WeakMap<Store, Records>();

/** The records of a host that has `recordsFeature`, for its other features to use from `start` on. */
export const recordsOf = ({ store }: Pick<Host, 'store'>): Records | undefined => recordsOfStores.get(store);

/** A feature for `startHost`: it records every signed answer in the host's database, and publishes keys and captures. */
export function recordsFeature({ retentionDays, publish = true, recheck, ...options }: RecordsFeatureOptions = {}) {
  return async (host: Host) => {
    const records = await openRecords({ ...options, db: host.store });
    const closing = new AbortController();
    recordsOfStores.set(host.store, records);
    // In the commit of the answer itself, which saves a wait for the disk.
    const keep = async (emission: Emission, owner: Owner, taskId: string) => {
      if (!host.engine.attach(taskId, rowOfAnswer(emission, owner))) await records.keepLost(emission, owner);
    };
    for (const agent of host.agents.values())
      Object.assign(agent, { executor: keepingBy(agent.executor, records, keep) });
    const handle = async ({ request, response }: { request: IncomingMessage; response: ServerResponse }) => {
      if (!(await serveRecords(records, request, response))) response.writeHead(404).end();
    };
    return {
      // The secret in a reference is its credential, since the hop that it was sent to may have no other.
      routes: [JWKS_PATH, REFERENCE_PATH].map((path) => ({ method: 'GET', access: 'public', path, handle }) as const),
      start() {
        if (publish) records.references.origin = host.origin.replace(/\/$/, '');
        host.schedule('records-expire', EXPIRE_EVERY_MS, () => records.expire(retentionDays));
        if (!recheck) return;
        host.schedule('records-recheck', RECHECK_EVERY_MS, async () => {
          const { recheckDue } = await import('./recheck.js');
          await recheckDue(records, recheck.days, { ...recheck, signal: closing.signal });
        });
      },
      close() {
        closing.abort();
        return records.close();
      },
    };
  };
}
