import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { DONE, START, until, world } from '../host/harness/index.js';
import { envelope } from '../mill.js';

const message = (part) => ({ message: { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [part] } });

test('metrics count tasks by state, and verdicts by finding code', async () => {
  const w = await world();
  const { url, a, callerOf } = await w.serve([
    '--agent',
    join(import.meta.dirname, '../postgres/fixtures/citing-agent.mjs'),
  ]);
  await a.send([DONE]);
  await (await callerOf('citing')).call(
    'SendMessage',
    message({ data: envelope({}, { supporting_excerpt: 'Ore output rose 41% in the third quarter.' }) }),
  );
  const metrics = await (await fetch(`${url}/metrics`)).text();
  expect(metrics).toContain('citewire_task_transitions_total{agent="scripted",state="completed"} 1');
  expect(metrics).toContain('citewire_findings_total{agent="citing",code="quote_altered",verdict="rejected"} 1');
  expect(metrics).toContain('citewire_running_tasks 0');
});

test("logs are JSON lines with the task's id, and without its content", async () => {
  const w = await world();
  const { id } = await (await w.serve()).a.send([
    ['chunk', 'private words'],
    ['throw', 'It broke.'],
  ]);
  const lines = () =>
    w.errors
      .join('')
      .split('\n')
      .filter((line) => line.includes(id))
      .map((line) => JSON.parse(line));
  await until(() =>
    expect(lines()).toMatchObject([
      { level: 'error', taskId: id, msg: 'It broke.' },
      { level: 'warn', taskId: id, state: 'failed' },
    ]),
  );
  expect(w.errors.join('')).not.toContain('private words');
});

test('a host that drains is alive, and no longer ready', async () => {
  const w = await world();
  const { url, a, kill } = await w.serve();
  const status = async (path) => (await fetch(url + path)).status;
  await a.begin([...START, ['gate', w.signal().file]]);
  expect(await status('/readyz')).toBe(200);
  void kill('SIGTERM');
  await until(async () => expect(await status('/readyz')).toBe(503));
  expect(await status('/healthz')).toBe(200);
});

test("a caller's trace continues through the research agent, its MCP calls and the hop to the writer", async () => {
  const spans = [];
  const collector = createServer(async (request, response) => {
    spans.push(
      ...(await json(request)).resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans)),
    );
    response.end('{}');
  }).listen(0, '127.0.0.1');
  await once(collector, 'listening');
  onTestFinished(() => void collector.close());

  const w = await world();
  const config = join(w.folder, 'citewire.json');
  writeFileSync(config, JSON.stringify({ traces: { url: `http://127.0.0.1:${collector.address().port}/v1/traces` } }));
  const { a, kill } = await w.serve(['--config', config, '--docs', 'examples/docs'], [], []);
  const [traceId, spanId] = ['0af7651916cd43dd8448eb211c80319c', 'b7ad6b7169203331'];
  await a.call('SendMessage', message({ text: 'How long does Kittiwake take to recharge?' }), {
    traceparent: `00-${traceId}-${spanId}-01`,
  });
  await kill('SIGTERM');

  const ours = spans.filter((span) => span.traceId === traceId);
  const research = ours.find(({ parentSpanId }) => parentSpanId === spanId);
  const children = ours.filter(({ parentSpanId }) => parentSpanId === research.spanId).map(({ name }) => name);
  expect(research.name).toBe('invoke_agent research');
  expect(children).toEqual(expect.arrayContaining(['tools/call search', 'invoke_agent writer']));
  expect(JSON.stringify(spans)).not.toContain('Kittiwake');
});
