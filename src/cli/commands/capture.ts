import type { Command } from 'commander';

export function registerCapture(program: Command): void {
  program.command('capture');
}
