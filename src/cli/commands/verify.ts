import { type Command, Option } from 'commander';
import { addSourceOptions } from '../source-options.js';
import { addJudgeOptions, addResultOptions } from '../verify-options.js';

const FORMATS = ['markdown', 'ai-sdk', 'agent-stack', 'csl-json', 'csv'];

export function registerVerify(program: Command): void {
  const command = program
    .command('verify')
    .description('check the claims of an answer against their sources')
    .argument('<file...>', 'envelopes, A2A tasks, Markdown, provider responses or claim lists; - is standard input');
  addResultOptions(addJudgeOptions(addSourceOptions(command)))
    .option('--trust-carried', "vouch for source text inside the input, such as a provider response's documents")
    .option('--exceptions <file>', 'reviewed failures, which are shown and do not fail the run')
    .option('--accept <reason>', "add this run's unverified claims to the exceptions")
    .option('--accept-codes <codes>', 'accept only claims that fail for these findings, separated by commas')
    .option('--quiet', 'show only the claims that fail or are flagged')
    .addOption(
      new Option('--format <name>', 'print the checked answer in this format').choices(FORMATS).conflicts('json'),
    )
    .action(async (files, flags) => (await import('../verify/run.js')).runVerify(files, flags));
}
