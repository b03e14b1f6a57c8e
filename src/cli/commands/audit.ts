import type { Command } from 'commander';
import { sharedKeysOption } from '../export/record-options.js';
import { repeatable } from '../io.js';

export function registerAudit(program: Command): void {
  program
    .command('audit')
    .description("check a bundle's signatures, chain and quotes, offline")
    .argument('<file>', 'a bundle from `citewire export`; - is standard input')
    .option('--trust <key>', "trust a public key, a JWKS file or a host's URL for this audit (repeatable)", repeatable)
    .option('--json', 'print one JSON value')
    .option('--report <file>', 'write an HTML report')
    .option('--quiet', 'show only the claims that fail or are flagged')
    .addOption(sharedKeysOption())
    .action(async (file, flags) => (await import('../audit/run.js')).runAudit(file, flags));
}
