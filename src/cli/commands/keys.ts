import type { Command } from 'commander';
import { sharedKeysOption } from '../export/record-options.js';

export function registerKeys(program: Command): void {
  const keys = program
    .command('keys')
    .description("show and rotate this installation's key, and trust or revoke others");
  keys
    .command('show', { isDefault: true })
    .description('print the public key that this installation signs with; with --json, all its keys as a JWKS');
  keys.command('list').description('list the trusted and the revoked keys');
  keys.command('rotate').description('sign with a new key from now on; old receipts stay valid');
  // Another program's key may start with a dash.
  keys
    .command('trust')
    .allowUnknownOption()
    .description('trust what a key signs')
    .argument('<key>', "a public key, a JWKS file or a host's URL")
    .option('--name <name>', 'whose it is')
    .option('--from <time>', 'only for what it signed from this date or time on')
    .option('--until <time>', 'only for what it signed before this date or time');
  keys
    .command('revoke')
    .allowUnknownOption()
    .description('distrust all that a key ever signed')
    .argument('<key>', 'a public key')
    .option('--since <time>', 'keep trusting what it dates earlier; unsafe for a stolen key, as a thief can backdate');
  for (const command of keys.commands) {
    command
      .option('--json', 'print one JSON value')
      .addOption(sharedKeysOption().env('CITEWIRE_DB'))
      .action(async () => (await import('../keys/run.js')).runKeys(command.name(), command.args, command.opts()));
  }
}
