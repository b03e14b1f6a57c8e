import type { Command } from 'commander';

export function registerAnswers(program: Command): void {
  program.command('answers');
}
