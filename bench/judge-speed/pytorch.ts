import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { prepare } from '../../src/judge/model/prepare.js';

/** Starts a checkpoint under PyTorch, and runs it once so that it is warm. */
export async function startPyTorch(python: string, model: string, threads: number) {
  const { checkpoint } = await prepare(model, 'int8', () => {});
  const child = spawn(python, [join(import.meta.dirname, 'baseline.py'), checkpoint, `${threads}`], {
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function run(pairs: [string, string][]): Promise<{ seconds: number; logits: number[][] }> {
    child.stdin.write(`${JSON.stringify(pairs)}\n`);
    const { value } = await lines.next();
    if (!value) throw new Error(`${python} ended. It needs the packages torch and transformers.`);
    return JSON.parse(value);
  }
  await run([['Output rose.', 'Output went up.']]);
  return { run, stop: () => child.stdin.end() };
}
