import type { Command } from 'commander';

export function registerErase(program: Command): void {
  program.command('erase');
}
