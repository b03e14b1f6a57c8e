import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { handOff } from '../../src/api/a2a.js';
import { createVerifier } from '../../src/api/index.js';
import { openKeyring } from '../../src/api/keyring.js';
import { type AgentClient, connect } from '../../src/host/index.js';
import { blamed } from '../gateway/set-up.js';
import { codesOf } from '../mill.js';
import { TAMPERINGS } from './tamperings.js';

const PYTHON = process.env.CITEWIRE_PYTHON;

describe.skipIf(!PYTHON)('four agents in five processes, over three bindings', () => {
  const children: ChildProcess[] = [];
  const clients = new Map<string, AgentClient>();
  let root = '';
  const home = (name) => join(root, name);

  async function start(name, command, args): Promise<string> {
    mkdirSync(home(name), { recursive: true });
    const env = { ...process.env, CITEWIRE_HOME: home(name) };
    const child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
    children.push(child);
    for await (const line of createInterface(child.stdout)) return JSON.parse(line).url;
    throw new Error(`${name} did not start.`);
  }
  const node = (name) => start(name, process.execPath, ['--import', 'tsx', 'test/chain/fixtures/agents.ts', name]);

  beforeAll(async () => {
    root = mkdtempSync(join(tmpdir(), 'citewire-chain-'));
    // Only the researcher can read the sources. The others trust its key.
    const { key } = await openKeyring(home('researcher')).signer();
    for (const name of ['gateway', 'writer', 'manager']) {
      mkdirSync(home(name));
      writeFileSync(join(home(name), 'trust.json'), JSON.stringify({ version: 1, keys: [{ key }] }));
    }
    const flags = ['--port', '0', '--json', '--offline', '--judge', 'none'];
    const [researcher, python, gateway, writer] = await Promise.all([
      node('researcher'),
      start('python-agent', PYTHON, ['test/chain/fixtures/agent.py', join(home('python-agent'), 'key.json')]),
      node('stock-agent').then((url) =>
        start('gateway', process.execPath, ['dist/cli/main.js', 'gateway', url, ...flags]),
      ),
      node('writer'),
    ]);
    clients.set('researcher', await connect(researcher, { binding: 'JSONRPC' }));
    clients.set('python-agent', await connect(python, { binding: 'HTTP+JSON' }));
    clients.set('stock-agent', await connect(gateway, { binding: 'GRPC' }));
    clients.set('writer', await connect(writer, { binding: 'JSONRPC' }));
  });

  afterAll(async () => {
    const running = children.filter(({ exitCode }) => exitCode === null);
    await Promise.all(running.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
    rmSync(root, { recursive: true });
  });

  /** Hands each agent's answer to the next, and checks the last. `culprit` is given the order to tamper. */
  async function run(culprit?: string, order?: object) {
    const verifier = await createVerifier({ offline: true, judge: 'none', keyring: openKeyring(home('manager')) });
    const hop = await verifier.hop({ agent: 'manager' });
    for (const [to, client] of clients) {
      await handOff(hop, client, { to, text: to === culprit ? JSON.stringify(order) : 'Go.' });
    }
    return hop.check();
  }

  test('an honest chain raises no custody finding, and keeps its flag and its evidence', async () => {
    const report = await run();
    expect(report.claims.map((claim) => [claim.verdict, codesOf(claim).includes('low_confidence')])).toEqual([
      ['quoted', true],
      ['quoted', false],
    ]);
    const hops = report.custody?.hops ?? [];
    expect([blamed(report), hops.flatMap(({ faults }) => faults)]).toEqual([[], []]);
    expect(hops.filter(({ agent }) => agent !== 'manager').map(({ agent, signed }) => [agent, signed])).toEqual([
      ['researcher', true],
      ['python-agent', true],
      ['gateway', true],
      ['stock-agent', false],
      ['gateway', true],
      ['writer', true],
    ]);
  });

  // Flags live in receipts. The stock agent signs none, so it has none to remove.
  const cases = ['python-agent', 'stock-agent', 'writer'].flatMap((culprit) =>
    Object.keys(TAMPERINGS).flatMap((kind) => (culprit === 'stock-agent' && kind === 'flag' ? [] : [[culprit, kind]])),
  );

  test.each(cases)('%s is named, and no other, for tampering: %s', async (culprit, kind) => {
    const { code, deed, ...changes } = TAMPERINGS[kind];
    const report = await run(culprit, { kind, ...changes });
    const atFault = report.custody?.hops.filter(({ faults }) => faults.length > 0);
    expect(atFault?.map(({ agent, faults }) => [agent, faults])).toEqual([[culprit, [code]]]);
    const touched = report.claims.filter(({ findings }) => findings.some(({ hop_id }) => hop_id));
    expect(touched.map(({ verdict }) => verdict)).toEqual([kind === 'drop' ? 'unverified' : 'rejected']);
    expect(touched[0]?.findings.find(({ hop_id }) => hop_id)).toMatchObject({
      hop: culprit,
      code,
      message: expect.stringMatching(deed),
    });
    expect(report.claims.filter(({ verdict }) => verdict === 'quoted')).toHaveLength(1);
  });

  // The first hop has nothing to differ from, but what it cites must be in what it captured.
  test.each([
    [{ supporting_excerpt: 'Ore output rose 41% in the third quarter.' }, 'quote_altered'],
    [{ url: 'https://journal.example/' }, 'source_unavailable'],
    [{ publication_date: '2026-10-20' }, 'metadata_mismatch'],
  ])(
    'the researcher that cites %j against its own capture is caught, and no later hop is blamed',
    async (source, code) => {
      const report = await run('researcher', { kind: 'source', source });
      expect(codesOf(report.claims[0])).toContain(code);
      expect(blamed(report)).toEqual([]);
    },
  );
});
