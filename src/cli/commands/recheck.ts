import type { Command } from 'commander';

export function registerRecheck(program: Command): void {
  program.command('recheck');
}
