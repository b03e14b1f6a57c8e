import { type Command, Option } from 'commander';
import { addCredentialOptions } from '../credential-options.js';
import { repeatable } from '../io.js';
import { wholeNumber } from '../serve/whole-number.js';

type Actions = typeof import('../agent/actions.js');

export function registerAgent(program: Command): void {
  const agent = program.command('agent').description('Talk to any A2A agent.');
  const subcommand = (
    name: keyof Actions,
    description: string,
    url = "the agent's address, its card's URL or file, or a registry search",
  ) =>
    addCredentialOptions(agent.command(name))
      .description(description)
      .argument('<url>', url)
      .option('--json', 'print one JSON value, in wire form')
      .action(async (...args) => (await import('../agent/actions.js'))[name](...(args as [never, never, never])));
  const call = (name: keyof Actions, description: string) =>
    subcommand(name, description)
      .addOption(
        new Option('--binding <name>', "jsonrpc, rest, grpc, websocket or mqtt (default: the card's first)").argParser(
          (name) =>
            name
              .toUpperCase()
              .replace(/^REST$/, 'HTTP+JSON')
              .replace(/^JSON-RPC$/, 'JSONRPC'),
        ),
      )
      .option('--extension <uri>', 'activate an extension; repeatable', repeatable);

  subcommand('card', "Show an agent's card.").option(
    '--extended',
    'show the card that it gives to authenticated callers',
  );
  call('send', 'Send a message, and follow its task until it ends or asks for something.')
    .argument('[text...]', 'the text of the message; - reads it from standard input')
    .option('--data <file>', 'add a JSON file as a data part; repeatable', repeatable)
    .option('--file <file>', 'add a file as a raw part; repeatable', repeatable)
    .option('--task <id>', 'answer a task that is waiting')
    .option('--context <id>', 'start the task in this context')
    .option('--reference <id>', 'refer to an earlier task; repeatable', repeatable)
    .option('--message-id <id>', 'the id of the message, to make a retry safe (default: random)')
    .option('--no-wait', 'return as soon as there is a task');
  call('get', 'Show a task.')
    .argument('<task-id>')
    .option('--history <count>', 'the most messages of its history to fetch', wholeNumber(0));
  call('list', 'List tasks, latest first.')
    .option('--context <id>', 'only those of this context')
    .option('--state <state>', 'only those in this state, such as working or input-required')
    .option('--since <time>', 'only those whose status changed at or after this ISO 8601 time')
    .option('--page-size <count>', 'the most tasks to list', wholeNumber(1, 100))
    .option('--page-token <token>', 'go on from an earlier page');
  call('watch', 'Follow a task until it ends or asks for something.').argument('<task-id>');
  call('cancel', 'Cancel a task.').argument('<task-id>');

  const registry = "the address of the registry's host";
  subcommand('find', 'Search a registry for agents.', registry)
    .option('--skill <id>', 'only those with this skill; repeatable', repeatable)
    .option('--tag <tag>', 'only those with a skill of this tag; repeatable', repeatable)
    .option('--extension <uri>', 'only those with this extension; repeatable', repeatable);
  subcommand('register', 'List an agent in a registry, or renew its listing.', registry)
    .argument('<agent>', "the agent's address, or its card's URL or file")
    .option('--ttl <seconds>', 'how long the listing lasts (default: 3600)', wholeNumber(1));
  subcommand('withdraw', 'Take a listing of yours out of a registry.', registry).argument('<id>');
}
