import { resolve } from 'node:path';
import { StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import parseArguments from 'string-argv';
import { CaptureProxy } from '../../agents/tools/proxy.js';
import { CitewireError, messageOf } from '../../contract/errors.js';
import { printable } from '../../report/printable.js';
import { saveCapture } from '../../sources/saved.js';
import { openDesk, type ToolFlags } from './tools.js';

export interface ProxyFlags extends ToolFlags {
  root?: string;
  tokenEnv?: string;
}

/** The SDK's default of 10 MB would cut off a result that the client itself accepts. */
const maxBufferSize = 256 * 1024 * 1024;

function transportTo(server: string[], { tokenEnv }: ProxyFlags): Transport {
  const [first = '', ...rest] = server;
  if (/^https?:\/\//i.test(first)) {
    const token = tokenEnv && process.env[tokenEnv];
    if (tokenEnv && !token) throw new CitewireError('invalid_option', `The variable ${tokenEnv} is not set.`);
    const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
    return new StreamableHTTPClientTransport(new URL(first), { requestInit: { headers } });
  }
  const [command = '', ...args] = rest.length > 0 ? server : parseArguments(first);
  // The client set this environment up for the server that is wrapped.
  return new StdioClientTransport({ command, args, maxBufferSize, env: process.env as Record<string, string> });
}

export async function runProxy(server: string[], flags: ProxyFlags): Promise<void> {
  const { saveSources, root } = flags;
  const client = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize });
  const proxy = new CaptureProxy(client, transportTo(server, flags), await openDesk(flags), {
    root: root && resolve(root),
    onCapture: (capture) => saveSources && saveCapture(saveSources, capture),
    onError: (error) => void process.stderr.write(`citewire: ${printable(messageOf(error))}\n`),
  });
  process.stdin.once('end', () => client.close());
  process.once('SIGTERM', () => client.close());
  const closed = await proxy.run().catch((cause) => {
    throw new CitewireError('invalid_option', `Cannot start the MCP server: ${messageOf(cause)}`, { cause });
  });
  if (closed === 'server') throw new CitewireError('agent_failed', 'The MCP server has stopped.');
}
