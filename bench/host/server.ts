import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { AgentCard } from '@a2a-js/sdk';
import { DefaultRequestHandler, InMemoryTaskStore, type TaskStore } from '@a2a-js/sdk/server';
import { card, executor } from './agent.js';
import type { Addresses, Side, Usage } from './servers.js';

// One server in a process of its own, started by servers.ts.

async function startOurs(db: string): Promise<Addresses> {
  const { startHost } = await import('#dist/host/index.js');
  const { url } = await startHost({ agents: [{ card, executor }], db, port: 0, onError: console.error });
  return { http: url, grpc: url };
}

async function sdkStore(side: Side, db: string): Promise<TaskStore> {
  if (side === 'SDK in memory') return new InMemoryTaskStore();
  const { Kysely, PostgresDialect, SqliteDialect } = await import('kysely');
  const { DatabaseTaskStore } = await import('@a2a-js/sdk/server/database');
  execFileSync('npx', ['--no', 'a2a-db', 'upgrade', '--url', side === 'SDK on SQLite' ? `sqlite:${db}` : db]);
  if (side === 'SDK on PostgreSQL') {
    const pool = new (await import('pg')).Pool({ connectionString: db, max: 10 });
    return new DatabaseTaskStore(new Kysely({ dialect: new PostgresDialect({ pool }) }));
  }
  const database = new (await import('better-sqlite3')).default(db);
  // As durable as ours, and in the faster of SQLite's journal modes.
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
  return new DatabaseTaskStore(new Kysely({ dialect: new SqliteDialect({ database }) }));
}

async function startSdk(store: TaskStore): Promise<Addresses> {
  const { default: express } = await import('express');
  const { jsonRpcHandler, restHandler, UserBuilder } = await import('@a2a-js/sdk/server/express');
  const { A2AService, grpcService } = await import('@a2a-js/sdk/server/grpc');
  const { Server, ServerCredentials } = await import('@grpc/grpc-js');
  const supportedInterfaces = ['JSONRPC', 'HTTP+JSON', 'GRPC'].map((protocolBinding) => ({
    protocolBinding,
    protocolVersion: '1.0',
  }));
  const requestHandler = new DefaultRequestHandler(
    AgentCard.fromJSON({ ...card, supportedInterfaces }),
    store,
    executor,
  );
  const options = { requestHandler, userBuilder: UserBuilder.noAuthentication as () => Promise<never> };
  const http = express().post('/', jsonRpcHandler(options)).use(restHandler(options)).listen(0, '127.0.0.1');
  await once(http, 'listening');
  const grpc = new Server();
  grpc.addService(A2AService, grpcService(options));
  const grpcPort = await promisify(grpc.bindAsync.bind(grpc))('127.0.0.1:0', ServerCredentials.createInsecure());
  return { http: `http://127.0.0.1:${(http.address() as AddressInfo).port}`, grpc: `http://127.0.0.1:${grpcPort}` };
}

const [side, db] = process.argv.slice(2) as [Side, string];
const addresses = side === 'citewire' ? await startOurs(db) : await startSdk(await sdkStore(side, db));
process.on('disconnect', () => process.exit());
process.on('message', (collect) => {
  if (collect) globalThis.gc?.();
  const { user, system } = process.cpuUsage();
  const { rss, heapUsed } = process.memoryUsage();
  process.send?.({ cpuMs: (user + system) / 1000, rss, heapUsed } satisfies Usage);
});
process.send?.(addresses);
