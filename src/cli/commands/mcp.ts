import type { Command } from 'commander';

export function registerMcp(program: Command): void {
  const mcp = program.command('mcp').description('run citewire as an MCP server');
  mcp
    .command('docs')
    .description('serve search and fetch tools over a folder of documents, on standard input and output')
    .argument('<folder>', 'a folder of documents, or one file')
    .action(async (folder: string) => (await import('../mcp/docs.js')).runDocsServer(folder));
}
