import type { Command } from 'commander';
import { addAgentOptions } from '../ask/agent-options.js';
import { repeatable } from '../io.js';
import { addResultOptions } from '../verify-options.js';

export function registerAsk(program: Command): void {
  const command = program
    .command('ask')
    .description('answer a question from your documents, with a verified citation for each claim')
    .argument('<question...>', 'the question');
  addResultOptions(addAgentOptions(command))
    .option('--follow <task>', 'an earlier task that the question follows on from (repeatable)', repeatable)
    .option('--reply <task>', 'reply to a task that asked what you meant')
    .option('--db <location>', 'the database that keeps the tasks (default: that of "serve")')
    .action(async (words: string[], flags) => (await import('../ask/run.js')).runAsk(words.join(' '), flags));
}
