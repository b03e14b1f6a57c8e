#!/usr/bin/env node
import { createRequire, enableCompileCache } from 'node:module';
import { Command, CommanderError } from 'commander';
import { messageOf } from '../contract/errors.js';
import { printable } from '../report/printable.js';

// Later runs then skip compiling the same code.
enableCompileCache();

const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };

const program = new Command('citewire')
  .description('Citations that survive the hand-off between AI agents.')
  .version(version)
  .showSuggestionAfterError()
  .exitOverride();

// Each command loads its work when it runs, so that `--help` stays quick. One that is named is the only one defined.
const COMMANDS = new Map<string, () => Promise<(program: Command) => void>>([
  ['ask', async () => (await import('./commands/ask.js')).registerAsk],
  ['verify', async () => (await import('./commands/verify.js')).registerVerify],
  ['read', async () => (await import('./commands/read.js')).registerRead],
  ['serve', async () => (await import('./commands/serve.js')).registerServe],
  ['gateway', async () => (await import('./commands/gateway.js')).registerGateway],
  ['mcp', async () => (await import('./commands/mcp.js')).registerMcp],
  ['capture', async () => (await import('./commands/capture.js')).registerCapture],
  ['export', async () => (await import('./commands/export.js')).registerExport],
  ['audit', async () => (await import('./commands/audit.js')).registerAudit],
  ['recheck', async () => (await import('./commands/recheck.js')).registerRecheck],
  ['erase', async () => (await import('./commands/erase.js')).registerErase],
  ['answers', async () => (await import('./commands/answers.js')).registerAnswers],
  ['keys', async () => (await import('./commands/keys.js')).registerKeys],
  ['db', async () => (await import('./commands/db.js')).registerDb],
  ['agent', async () => (await import('./commands/agent.js')).registerAgent],
]);
const named = COMMANDS.get(process.argv[2] ?? '');
for (const register of await Promise.all((named ? [named] : [...COMMANDS.values()]).map((load) => load()))) {
  register(program);
}

// A reader such as `head` may close the pipe early. That is no fault, and the exit status still tells the result.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) process.stderr.write(`citewire: ${printable(messageOf(error))}\n`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
