import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createJudge } from '../../src/judge/index.js';
import { tinyCheckpoint } from './tiny-checkpoint.js';

const files = tinyCheckpoint();
let folder;
let hub;
let requests;
let fault;

beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), 'citewire-models-'));
  requests = 0;
  fault = undefined;
  hub = createServer((request, response) => {
    requests++;
    const name = request.url.split('/').at(-1);
    const body = files[name];
    if (fault === 'missing') return response.writeHead(404).end();
    if (name !== 'model.safetensors') return response.end(body);
    if (!request.url.startsWith('/storage')) {
      const etag = `"${createHash('sha256').update(body).digest('hex')}"`;
      return response.writeHead(302, { location: `/storage/${name}`, 'x-linked-etag': etag }).end();
    }
    response.writeHead(200, { 'content-length': body.length });
    if (fault === 'cut') return response.write(body.subarray(0, 5000), () => response.destroy());
    response.end(fault === 'corrupt' ? Buffer.from(body).fill(0, 9000, 9004) : body);
  }).listen(0, '127.0.0.1');
  await once(hub, 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${hub.address().port}`);
  vi.stubEnv('NO_PROXY', '127.0.0.1');
  vi.stubEnv('HF_TOKEN', '');
  vi.stubEnv('CITEWIRE_MODELS', join(folder, 'models'));
});

afterEach(() => {
  vi.unstubAllEnvs();
  hub.close();
  rmSync(folder, { recursive: true });
});

async function warm(spec = 'acme/tiny', options = {}) {
  const judge = createJudge(spec, options);
  await judge.warm().finally(() => judge.close());
}

const cached = () => readdirSync(join(folder, 'models')).sort();

function save(checkpoint) {
  mkdirSync(join(folder, 'mine'));
  for (const [name, bytes] of Object.entries(checkpoint)) writeFileSync(join(folder, 'mine', name), bytes);
  return join(folder, 'mine');
}

test('a model is downloaded once, with progress, and then no request is sent', async () => {
  const progress = [];
  await warm('acme/tiny', { onProgress: (step) => progress.push(step) });
  const size = files['model.safetensors'].length;
  expect(progress).toContainEqual({ label: 'Downloading acme/tiny', done: size, total: size });
  expect(progress.at(-1)).toEqual({ label: 'Preparing acme/tiny', done: 2, total: 2 });
  requests = 0;
  await warm();
  expect(requests).toBe(0);
});

test.each([
  ['cut', /download failed/],
  ['corrupt', /wrong checksum/],
  ['missing', /answered 404/],
])('a %s download leaves nothing behind, and the next try works', async (kind, message) => {
  fault = kind;
  const judge = createJudge('acme/tiny');
  await expect(judge.warm()).rejects.toMatchObject({
    code: 'judge_unavailable',
    message: expect.stringMatching(message),
  });
  expect(cached()).toEqual([]);
  fault = undefined;
  await judge.warm();
  await judge.close();
});

test('the default model is refused unless its files are the pinned ones', async () => {
  await expect(warm('default')).rejects.toThrow(/wrong checksum/);
});

test('processes that download at once share one result', async () => {
  await Promise.all([warm(), warm(), warm()]);
  expect(cached()).toEqual(['acme--tiny@main', expect.stringMatching(/^graph-/)]);
});

test('a cached file that was cut short is made again', async () => {
  await warm();
  const [checkpoint, graph] = cached();
  truncateSync(join(folder, 'models', graph, 'graph.onnx'), 100);
  await warm();
  truncateSync(join(folder, 'models', checkpoint, 'model.safetensors'), 100);
  await expect(warm()).resolves.toBeUndefined();
});

test('a folder serves with no network', async () => {
  await warm(save(files));
  expect(requests).toBe(0);
});

test.each([
  [{ 'config.json': files['config.json'] }, /has no tokenizer.json, model.safetensors/],
  [tinyCheckpoint({ model_type: 'roberta' }), /roberta/],
  [tinyCheckpoint({ id2label: { 0: 'happy', 1: 'sad', 2: 'calm' } }), /happy, sad, calm/],
  [{ ...files, 'model.safetensors': files['model.safetensors'].subarray(0, 20_000) }, /cut off/],
  [{ ...files, 'model.safetensors': Buffer.from('version https://git-lfs') }, /not a safetensors file/],
])('an unusable folder is an error that names the cause: %#', async (checkpoint, message) => {
  await expect(warm(save(checkpoint))).rejects.toThrow(message);
});

test('a name that is no folder and no model is an error', async () => {
  await expect(warm('./nowhere')).rejects.toThrow(/neither a folder nor a hub name/);
});
