import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SendMessageRequest, type Task, taskStateToJSON } from '@a2a-js/sdk';
import { onTestFinished } from 'vitest';
import { createGateway } from '../../src/agents/gateway/index.js';
import { createVerifier } from '../../src/api/index.js';
import { connect, type HostOptions, startHost } from '../../src/host/index.js';
import { codesOf, envelope, keyringIn, SOURCES } from '../mill.js';
import { stockAgent } from './stock-agent.js';

export const trusted = new Set();

export const GO = [{ text: 'Go.' }];
export const invented = envelope(
  { claim: 'The kiln was sold.' },
  { supporting_excerpt: 'The kiln was sold to a rival.' },
);
export const outcomes = (report) => report.claims.map((claim) => [claim.verdict, ...codesOf(claim)]);

export const verifierWith = async (options = {}) =>
  createVerifier({ offline: true, judge: 'none', keyring: await keyringIn(trusted), ...options });

/** A gateway in front of a stock agent that does `work`, and a client of it. */
export async function gatewayFor(
  work,
  { agent = {}, verifier = {}, gateway = {}, client = {}, auth = undefined as HostOptions['auth'] } = {},
) {
  const folder = mkdtempSync(join(tmpdir(), 'citewire-gateway-'));
  const upstream = await stockAgent(work, agent);
  const start = async () => {
    const options = { url: upstream.url, verifier: await verifierWith({ sources: SOURCES, ...verifier }), ...gateway };
    const host = await startHost({
      agents: [await createGateway(options)],
      db: join(folder, 'tasks.db'),
      port: 0,
      auth,
    });
    return { host, client: await connect(host.url, client) };
  };
  const running = {
    upstream,
    ...(await start()),
    send: (parts, message = {}, configuration = {}) =>
      running.client.sendMessage(requestOf(parts, message, configuration)) as Promise<Task>,
    async restart() {
      await running.host.close();
      Object.assign(running, await start());
    },
  };
  onTestFinished(async () => {
    upstream.close();
    await running.host.close();
    rmSync(folder, { recursive: true });
  });
  return running;
}

export function requestOf(parts, message = {}, configuration = {}) {
  const whole = { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts, ...message };
  return SendMessageRequest.fromJSON({ message: whole, configuration });
}

export const stateOf = ({ status }) => taskStateToJSON(status.state).replace('TASK_STATE_', '');

/** The hop and code of each custody finding. */
export const blamed = ({ claims }) =>
  claims.flatMap(({ findings }) => findings.flatMap(({ hop_id, hop, code }) => (hop_id ? [[hop, code]] : [])));

export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
