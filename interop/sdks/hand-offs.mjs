// Cited hand-offs between citewire and the official SDKs. .ci/steps/interop.sh sets PYTHON and GO_CLIENT, and runs it.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import { Part, SendMessageRequest, Task, TaskState } from '@a2a-js/sdk';
import { envelopesOf, reportOf } from 'citewire/a2a';
import { connect, startHost } from 'citewire/host';
import { source, writer } from './writer.mjs';

const BINDINGS = ['JSONRPC', 'HTTP+JSON', 'GRPC'];
const here = (name) => join(import.meta.dirname, name);

const envelope = (claim) => ({
  citation_contract_version: '1.0',
  claim,
  sources: [
    {
      url: source.url,
      publisher: 'Café du Moulin',
      title: '“Q3” 😀',
      publication_date: null,
      retrieved_at: new Date().toISOString(),
      supporting_excerpt: claim,
      source_type: 'secondary',
    },
  ],
  confidence: 1,
  unknown_field: [0.5, false],
});
const envelopes = [envelope('Ore output rose 14% in the third quarter.'), envelope('The mill has closed for good.')];
const parts = [{ text: 'Write a summary.' }, ...envelopes.map((data) => ({ data, mediaType: 'application/json' }))];
const message = { role: 'ROLE_USER', parts };

const folder = mkdtempSync(join(tmpdir(), 'citewire-interop-'));
// The second agent is reached under a prefix, and over gRPC by the tenant field.
const agents = [writer, { ...writer, name: 'second' }];
const host = await startHost({ agents, db: join(folder, 'tasks.db'), port: 0, onError: console.error });
const python = spawn(process.env.PYTHON, [here('server.py')], { stdio: ['ignore', 'pipe', 'inherit'] });
const [pythonUrl] = await once(createInterface(python.stdout), 'line');
after(async () => {
  python.kill('SIGKILL');
  await host.close();
  rmSync(folder, { recursive: true });
});

const clients = {
  JavaScript: [process.execPath, here('client.mjs')],
  Python: [process.env.PYTHON, here('client.py')],
  Go: [process.env.GO_CLIENT],
};

for (const [language, [command, ...script]] of Object.entries(clients)) {
  for (const binding of BINDINGS) {
    test(`the ${language} SDK hands off to our host over ${binding}`, async () => {
      const url = host.agentUrl('second');
      const { stdout } = await promisify(execFile)(command, [...script, url, binding, JSON.stringify(message)]);
      const tasks = JSON.parse(stdout).map(Task.fromJSON);
      assert.equal(new Set(tasks.map(({ id }) => id)).size, 2);
      for (const task of tasks) {
        assert.equal(task.status.state, TaskState.TASK_STATE_COMPLETED);
        assert.deepEqual(envelopesOf(task), envelopes);
        assert.deepEqual(
          reportOf(task).claims.map(({ verdict }) => verdict),
          ['quoted', 'rejected'],
        );
        assert.equal((await (await connect(url)).get(task.id)).id, task.id);
      }
    });
  }
}

for (const [binding, version] of [...BINDINGS.map((name) => [name, '1.0']), ['JSONRPC', '0.3']]) {
  test(`our client hands off to a Python SDK server over ${binding} ${version}`, async () => {
    const client = await connect(pythonUrl, { binding, version });
    const request = () => SendMessageRequest.fromJSON({ message: { ...message, messageId: crypto.randomUUID() } });
    const task = await client.sendMessage(request());
    assert.deepEqual(envelopesOf(await client.get(task.id)), envelopes);
    const streamed = [];
    for await (const { payload } of client.stream(request())) streamed.push(...(payload.value.artifact?.parts ?? []));
    assert.deepEqual(
      streamed.map((part) => Part.toJSON(part).data),
      [undefined, ...envelopes],
    );
  });
}
