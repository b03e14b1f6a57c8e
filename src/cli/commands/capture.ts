import type { Command } from 'commander';
import { sharedKeysOption } from '../export/record-options.js';

export function registerCapture(program: Command): void {
  program
    .command('capture')
    .description('sign what your own program retrieved, so that it can start a chain of custody')
    .argument('[file]', 'JSON Lines of {url,text} or {url,file}; - is standard input', '-')
    .option('--json', 'print one JSON array, and not a line for each capture')
    .addOption(sharedKeysOption().env('CITEWIRE_DB'))
    .action(async (file, flags) => (await import('../capture/run.js')).runCapture(file, flags));
}
