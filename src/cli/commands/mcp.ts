import type { Command } from 'commander';
import { addSourceOptions } from '../source-options.js';
import { addJudgeOptions } from '../verify-options.js';

export function registerMcp(program: Command): void {
  const mcp = program.command('mcp').description('run citewire as an MCP server');
  const tools = mcp
    .command('tools', { isDefault: true })
    .description('serve tools that verify an answer, cite a passage and read a source, on standard input and output')
    .action(async (flags) => (await import('../mcp/tools.js')).runToolServer(flags));
  const proxy = mcp
    .command('proxy')
    .description('wrap another MCP server: capture what it retrieves, and add passage ids to its results')
    .argument('<server...>', 'its URL or, after --, its command line')
    .option('--root <folder>', "the folder that a filesystem server's relative paths start from")
    .option('--token-env <name>', 'the environment variable that holds a bearer token for the URL')
    .action(async (server, flags) => (await import('../mcp/proxy.js')).runProxy(server, flags));
  for (const command of [tools, proxy]) addJudgeOptions(addSourceOptions(command));
  mcp
    .command('docs')
    .description('serve search and fetch tools over a folder of documents, on standard input and output')
    .argument('<folder>', 'a folder of documents, or one file')
    .action(async (folder: string) => (await import('../mcp/docs.js')).runDocsServer(folder));
}
