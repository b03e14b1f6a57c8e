import type { Command } from 'commander';
import { addAgentOptions } from '../ask/agent-options.js';
import { repeatable } from '../io.js';
import { wholeNumber } from '../serve/whole-number.js';
import { addSourceOptions } from '../source-options.js';

/** Adds the flags of every command that runs a host. Each overrides its setting in the configuration file. */
export function addHostOptions(command: Command): Command {
  return command
    .option('--config <file>', 'the configuration, in YAML or JSON (default: citewire.yaml, if it is there)')
    .option('--port <number>', 'the port for all bindings; 0 picks a free one (default: 8420)', wholeNumber(0, 65_535))
    .option('--host <address>', 'where to listen; beyond loopback, auth and tls must be set (default: 127.0.0.1)')
    .option(
      '--db <file|url>',
      'a SQLite file or a postgres:// URL (default: CITEWIRE_DB, else tasks.db in the state folder)',
    )
    .option('--retention-days <days>', 'delete tasks that ended longer ago (default: keep all)', wholeNumber(1))
    .option('--limit <name=value>', 'change a limit, such as concurrentTasks=100; repeatable', repeatable)
    .option('--json', 'once listening, print the addresses as one line of JSON');
}

export function registerServe(program: Command): void {
  const command = program
    .command('serve')
    .description(
      'Host the built-in agents, or yours, over JSON-RPC, HTTP+JSON and gRPC, with every task kept in a database.',
    )
    .option('--agent <module>', 'a module that default-exports { card, executor }; repeat for several', repeatable)
    .action(async (flags) => (await import('../serve/run.js')).runServe(flags));
  addSourceOptions(addAgentOptions(addHostOptions(command).optionsGroup('For the built-in agents:')));

  command
    .command('key')
    .description('Make an API key, print it, and add its digest to the configuration file (--config).')
    .argument('<caller>', 'the name of its holder')
    .option('--tenant <name>', "the holder's tenant, or * for all (default: the default tenant)")
    .option('--scope <scope>', 'a scope that it grants; repeatable', repeatable)
    .option('--expires <date>', 'when it stops working, such as 2028-01-31')
    .action(async (caller, _, key: Command) =>
      (await import('../serve/keys.js')).makeApiKey(caller, key.optsWithGlobals()),
    );
  command
    .command('card-key')
    .description('Make a private key for signing Agent Cards, and print its public key.')
    .argument('<file>', 'the new file, to be listed in cardKeys')
    .action(async (file) => (await import('../serve/keys.js')).makeCardKey(file));
}
