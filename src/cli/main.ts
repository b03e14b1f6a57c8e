#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { messageOf } from '../contract/errors.js';
import { printable } from '../report/printable.js';
import { registerAgent } from './commands/agent.js';
import { registerAnswers } from './commands/answers.js';
import { registerAsk } from './commands/ask.js';
import { registerAudit } from './commands/audit.js';
import { registerCapture } from './commands/capture.js';
import { registerDb } from './commands/db.js';
import { registerErase } from './commands/erase.js';
import { registerExport } from './commands/export.js';
import { registerGateway } from './commands/gateway.js';
import { registerKeys } from './commands/keys.js';
import { registerMcp } from './commands/mcp.js';
import { registerRead } from './commands/read.js';
import { registerRecheck } from './commands/recheck.js';
import { registerServe } from './commands/serve.js';
import { registerVerify } from './commands/verify.js';

const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };

const program = new Command('citewire')
  .description('Citations that survive the hand-off between AI agents.')
  .version(version)
  .showSuggestionAfterError()
  .exitOverride();

// Each command loads its code when it runs, so that `--help` stays quick.
const commands = [
  registerAsk,
  registerVerify,
  registerRead,
  registerServe,
  registerGateway,
  registerMcp,
  registerCapture,
  registerExport,
  registerAudit,
  registerRecheck,
  registerErase,
  registerAnswers,
  registerKeys,
  registerDb,
  registerAgent,
];
for (const register of commands) register(program);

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
