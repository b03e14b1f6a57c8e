import type { Command } from 'commander';

const load = () => import('../keys/run.js');
const JSON_FLAG = ['--json', 'print one JSON value'] as const;

export function registerKeys(program: Command): void {
  const keys = program
    .command('keys')
    .description("show and rotate this installation's key, and trust or revoke others");
  keys
    .command('show', { isDefault: true })
    .description('print the public key that this installation signs with')
    .option('--json', 'print its keys, past and present, as a JWKS')
    .action(async (flags) => (await load()).showKey(flags));
  keys
    .command('list')
    .description('list the trusted and the revoked keys')
    .option(...JSON_FLAG)
    .action(async (flags) => (await load()).listKeys(flags));
  keys
    .command('rotate')
    .description('sign with a new key from now on; old receipts stay valid')
    .option(...JSON_FLAG)
    .action(async (flags) => (await load()).rotateKey(flags));
  // Another program's key may start with a dash.
  keys
    .command('trust')
    .allowUnknownOption()
    .description('trust what a key signs')
    .argument('<key>', "a public key, a JWKS file or a host's URL")
    .option('--name <name>', 'whose it is')
    .option('--from <time>', 'only for what it signed from this date or time on')
    .option('--until <time>', 'only for what it signed before this date or time')
    .option(...JSON_FLAG)
    .action(async (key, flags) => (await load()).trustKey(key, flags));
  keys
    .command('revoke')
    .allowUnknownOption()
    .description('distrust all that a key ever signed')
    .argument('<key>', 'a public key')
    .option('--since <time>', 'keep trusting what it dates earlier; unsafe for a stolen key, as a thief can backdate')
    .option(...JSON_FLAG)
    .action(async (key, flags) => (await load()).revokeKey(key, flags));
}
