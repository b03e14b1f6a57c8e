import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { SendMessageRequest, Task } from '@a2a-js/sdk';
import { onTestFinished } from 'vitest';
import { citationsOf, handOff, textOf, withCitations } from '../../src/api/a2a.js';
import { openKeyring, openRecords, recordsFeature } from '../../src/api/records/index.js';
import { connect, startHost } from '../../src/host/index.js';
import { envelope, portEnvelope, SOURCES, URL_Q3 } from '../mill.js';
import { folder } from './chains.js';

export const MARKER = 'zyxqwombat';
export const MARKED = `The ${MARKER} seam gave 14% more ore.`;
const filler = Array.from({ length: 900 }, (_, n) => `Note ${n} on ${MARKER} is private.`).join(' ');
export const LARGE = { url: URL_Q3, aliases: ['https://mill.example/moved'], text: `${filler} ${MARKED} ${filler}` };
const CLAIMS = { mill: envelope({ claim: MARKED }, { supporting_excerpt: MARKED }), port: portEnvelope() };

const executor = (work) => ({
  async execute(request, bus) {
    const { taskId: id, contextId } = request;
    bus.publish({ kind: 'task', data: Task.fromJSON({ id, contextId, status: { state: 'TASK_STATE_WORKING' } }) });
    const hop = citationsOf(request);
    await work?.(hop, textOf(request.userMessage.parts));
    const artifacts = [{ artifactId: 'a', parts: [{ text: hop.envelopes.map(({ claim }) => claim).join('\n\n') }] }];
    bus.publish({
      kind: 'task',
      data: Task.fromJSON({ id, contextId, artifacts, status: { state: 'TASK_STATE_COMPLETED' } }),
    });
    bus.finished();
  },
});

/** A host with a researcher, which cites the sources that its question names and hands them to a writer. */
export async function hosted({ home = folder(), db = join(home, 'tasks.db'), pause, ...options } = {}) {
  const keyring = openKeyring(home);
  const settings = { judge: 'none', offline: true, keyring };
  const research = executor(async (hop, question) => {
    for (const [name, claim] of Object.entries(CLAIMS)) if (question.includes(name)) hop.add(claim);
    const writer = await connect(host.agentUrl('writer'));
    await handOff(hop, writer, { text: question });
    await pause?.();
  });
  const sources = [LARGE, SOURCES[1]];
  const agents = [
    {
      card: { name: 'research' },
      executor: withCitations(research, { ...settings, agent: 'research', sources, ...options }),
    },
    { card: { name: 'writer' }, executor: withCitations(executor(), { ...settings, agent: 'writer' }) },
  ];
  const host = await startHost({ agents, db, port: 0, features: [recordsFeature({ keyring })] });
  onTestFinished(() => host.close());
  const client = await connect(host.url);
  const send = (text, configuration, ids) =>
    client.sendMessage(
      SendMessageRequest.fromJSON({
        configuration,
        message: { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text }], ...ids },
      }),
    );
  return { home, host, client, send, keyring, records: await recordsIn(home) };
}

/** Another connection, as a command has beside a running host. */
export async function recordsIn(home, options = {}) {
  const records = await openRecords({ db: join(home, 'tasks.db'), keyring: openKeyring(home), ...options });
  onTestFinished(() => records.close());
  return records;
}

const SEARCH = `
  const [word, home] = process.argv.slice(1);
  const files = fs.readdirSync(home, { recursive: true }).filter((name) => fs.statSync(path.join(home, name)).isFile());
  JSON.stringify(files.filter((name) => fs.readFileSync(path.join(home, name)).includes(word)));`;

/** The files under a folder whose bytes hold a word. Closing a file in this process would drop SQLite's locks on it. */
export const filesWith = (word, home) =>
  JSON.parse(execFileSync(process.execPath, ['-p', SEARCH, word, home]).toString());
