import type { Command } from 'commander';
import { addSourceOptions } from '../source-options.js';

export function registerRead(program: Command): void {
  const command = program
    .command('read')
    .description('show the text and metadata that the verifier sees in a source')
    .argument('<source...>', 'files or URLs: HTML, PDF, DOCX, Markdown, text or JSON')
    .option('--json', 'print an array with one entry for each source')
    .option('--regions', 'with --json, add the headings, pages, table rows and text outside the main text');
  addSourceOptions(command).action(async (sources, flags) => (await import('../read/run.js')).runRead(sources, flags));
}
