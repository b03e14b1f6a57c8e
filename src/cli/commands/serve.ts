import type { Command } from 'commander';
import { addAgentOptions } from '../ask/agent-options.js';
import { repeatable } from '../io.js';
import { wholeNumber } from '../serve/whole-number.js';
import { addSourceOptions } from '../source-options.js';

export function registerServe(program: Command): void {
  const command = program
    .command('serve')
    .description(
      'Host the built-in agents, or yours, over JSON-RPC, HTTP+JSON and gRPC, with every task kept in a database.',
    )
    .option('--agent <module>', 'a module that default-exports { card, executor }; repeat for several', repeatable)
    .option('--port <number>', 'the port for all bindings; 0 picks a free one', wholeNumber(0, 65_535), 8420)
    .option('--host <address>', 'a loopback address to listen on', '127.0.0.1')
    .option('--db <file>', 'the SQLite file (default: tasks.db in the state folder)')
    .option('--retention-days <days>', 'delete tasks that ended longer ago (default: keep all)', wholeNumber(1))
    .option('--limit <name=value>', 'change a limit, such as concurrentTasks=100; repeatable', repeatable)
    .option('--json', 'once listening, print the addresses as one line of JSON')
    .action(async (flags) => (await import('../serve/run.js')).runServe(flags));
  addSourceOptions(addAgentOptions(command.optionsGroup('For the built-in agents:')));
}
