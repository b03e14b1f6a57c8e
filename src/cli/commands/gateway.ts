import type { Command } from 'commander';
import { addCredentialOptions } from '../credential-options.js';
import { addSourceOptions } from '../source-options.js';
import { addJudgeOptions } from '../verify-options.js';
import { addHostOptions } from './serve.js';

export function registerGateway(program: Command): void {
  const command = program
    .command('gateway')
    .description("verify and sign everything that passes to and from someone else's A2A agent")
    .argument('<url>', "the agent's address, or that of its card")
    .option('--name <name>', "the name on the gateway's receipts", 'gateway')
    .option('--reject', 'end a task as REJECTED if one of its claims is (default: mark the claim)')
    .option('--text-only', 'the agent writes only text: carry envelopes past it, and do not blame it for dropping them')
    .option('--binding <name>', 'reach the agent by this binding (default: the first in its card)')
    .action(async (url, flags) => (await import('../gateway/run.js')).runGateway(url, flags));
  addSourceOptions(addJudgeOptions(addHostOptions(addCredentialOptions(command))));
}
