import { McpServer } from '@modelcontextprotocol/server';
import { version } from '../version.js';
import type { Desk } from './desk.js';
import { citePassage, readSource, verifyAnswer } from './tools.js';

const instructions =
  'Read sources with read_source. Cite a passage by writing its id, such as [p3], after the sentence that it ' +
  'supports. Check a draft with verify_answer before you give it, and tell the user of any claim that does not pass.';

/** An MCP server with the tools `verify_answer`, `cite_passage` and `read_source`. */
export function createToolServer(desk: Desk): McpServer {
  const server = new McpServer({ name: 'citewire', version }, { instructions });
  for (const { name, call, ...definition } of [verifyAnswer, citePassage, readSource]) {
    server.registerTool(name, definition, (input, { mcpReq }) => call(desk, input, mcpReq.signal));
  }
  return server;
}
