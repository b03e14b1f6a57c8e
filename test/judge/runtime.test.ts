import { execFile } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createCapture } from '../../src/custody/digest.js';
import { createJudge } from '../../src/judge/index.js';
import { tinyCheckpoint } from './tiny-checkpoint.js';

const folder = mkdtempSync(join(tmpdir(), 'citewire-runtime-'));
const children = [];
subscribe('child_process', ({ process }) => children.push(process));

beforeAll(() => {
  for (const [name, bytes] of Object.entries(tinyCheckpoint())) writeFileSync(join(folder, name), bytes);
  vi.stubEnv('CITEWIRE_MODELS', join(folder, 'models'));
});
afterAll(() => rmSync(folder, { recursive: true }));

const capture = createCapture({ url: 'https://mill.example/', text: 'The mill is open.' });
const request = (number, rest = {}) => ({
  claim: `The mill is ${'very '.repeat(number)}busy.`,
  evidence: [{ capture }],
  ...rest,
});

function start(options = {}) {
  const judge = createJudge(folder, { workers: 1, ...options });
  onTestFinished(() => judge.close());
  return judge;
}

test('no process starts until a claim needs the model', async () => {
  const before = children.length;
  await start().judge({ claim: 'The mill is open.', evidence: [{ capture }] });
  expect(children.length).toBe(before);
});

test('a crash is an error for the claim in hand, and the next claim is judged', async () => {
  const judge = start();
  await judge.warm();
  const child = children.at(-1);
  vi.spyOn(child, 'send').mockImplementation(() => child.kill('SIGKILL'));
  await expect(judge.judge(request(1))).rejects.toMatchObject({
    code: 'judge_unavailable',
    message: expect.stringContaining('SIGKILL'),
  });
  expect((await judge.judge(request(1))).support).not.toBeNull();
});

test('a process that dies while idle is replaced', async () => {
  const judge = start();
  await judge.warm();
  children.at(-1).kill('SIGKILL');
  await once(children.at(-1), 'exit');
  expect((await judge.judge(request(1))).support).not.toBeNull();
});

test('a repeated claim does not run the model again, unless another caller makes it', async () => {
  const judge = start();
  const first = await judge.judge(request(1));
  const send = vi.spyOn(children.at(-1), 'send');
  expect(await judge.judge(request(1))).toEqual(first);
  expect(send).not.toHaveBeenCalled();
  await judge.judge(request(1, { caller: 'another tenant' }));
  expect(send).toHaveBeenCalled();
});

test('a result does not depend on what else was judged', async () => {
  const alone = await start().judge(request(3));
  const judge = start({ workers: 2 });
  const together = await Promise.all([9, 1, 3, 20].map((number) => judge.judge(request(number))));
  expect(together[2]).toEqual(alone);
});

test("one caller's backlog does not hold up another", async () => {
  const judge = start();
  const order = [];
  const submit = (caller, number) => judge.judge(request(number, { caller })).then(() => order.push(caller));
  await Promise.all([...Array.from({ length: 60 }, (_, number) => submit('bulk', number)), submit('single', 61)]);
  expect(order.indexOf('single')).toBeLessThan(15);
});

test('a caller over its limit is refused, and others are not', async () => {
  const judge = start({ maxQueue: 3 });
  const bulk = Array.from({ length: 20 }, (_, number) => judge.judge(request(number, { caller: 'bulk' })));
  const results = await Promise.allSettled([...bulk, judge.judge(request(1, { caller: 'other' }))]);
  expect(results.at(-2).reason.code).toBe('overloaded');
  expect([results[0].status, results.at(-1).status]).toEqual(['fulfilled', 'fulfilled']);
});

test('cancelled claims reject and never reach the model', async () => {
  const judge = start();
  await judge.warm();
  const send = vi.spyOn(children.at(-1), 'send');
  const controller = new AbortController();
  const pending = Array.from({ length: 30 }, (_, number) =>
    judge.judge(request(number, { signal: controller.signal })),
  );
  controller.abort(new Error('enough'));
  for (const result of await Promise.allSettled(pending)) expect(result.reason.message).toBe('enough');
  await judge.judge(request(40));
  expect(send).toHaveBeenCalledTimes(1);
});

test('closing fails the waiting claims and any later ones', async () => {
  const judge = start();
  const pending = Promise.allSettled([judge.judge(request(1)), judge.judge(request(2))]);
  await judge.close();
  for (const result of await pending) expect(result.reason.code).toBe('judge_unavailable');
  await expect(judge.judge(request(3))).rejects.toThrow(/closed/);
});

test('a program that never closes its judge still ends', async () => {
  const script = `
    const { createJudge } = await import('./dist/judge/index.js');
    const { support } = await createJudge(process.argv[1]).judge(JSON.parse(process.argv[2]));
    process.stdout.write(typeof support.score);`;
  const { stdout } = await promisify(execFile)(process.execPath, [
    '--input-type=module',
    '-e',
    script,
    folder,
    JSON.stringify(request(1)),
  ]);
  expect(stdout).toBe('number');
});
