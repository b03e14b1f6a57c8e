import { Client, InMemoryTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { CitewireError, messageOf } from '../../contract/errors.js';
import type { Progress } from '../../judge/index.js';
import { DocsIndex } from '../docs/docs-index.js';
import { createDocsServer } from '../docs/server.js';
import { version } from '../version.js';
import type { Searcher } from './retrieve.js';
import { searchWith } from './search-tools.js';

/** An MCP server: its command line, its URL, or a client that is already connected to it. */
export type McpSource = string | Client;

export interface SearcherOptions {
  docs: string[];
  mcp: McpSource[];
  indexFolder: string;
  onProgress?: (progress: Progress) => void;
}

const INFO = { name: 'citewire', version };
/** How much of what a server wrote to standard error is kept, to say why it did not start. */
const LAST_WORDS = 500;

/** Connects on first need, and again if the server has gone away. */
function searcherOf(name: string, open: () => Promise<Client>, own = false): Searcher {
  let connection: Promise<Client> | undefined;
  const forget = () => {
    connection = undefined;
  };
  return {
    name,
    async search(question, earlier, signal) {
      connection ??= open().then(
        (client) => Object.assign(client, { onclose: forget }),
        (error) => {
          forget();
          throw error;
        },
      );
      // The first search of a large folder indexes it, however long that takes. Earlier claims may come from private
      // documents, so no other server is sent them.
      return searchWith(await connection, { question, signal, ...(own && { earlier, timeout: 2 ** 31 - 1 }) });
    },
    close: async () => (await connection?.catch(() => undefined))?.close(),
  };
}

function docsSearcher(folder: string, { indexFolder, onProgress }: SearcherOptions): Searcher {
  const label = `Indexing ${folder}`;
  const index = new DocsIndex({ folder, indexFolder, onProgress: (counts) => onProgress?.({ label, ...counts }) });
  const open = async () => {
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    const client = new Client(INFO);
    await Promise.all([createDocsServer(index).connect(theirs), client.connect(ours)]);
    return client;
  };
  const searcher = searcherOf(folder, open, true);
  return { ...searcher, close: () => searcher.close().finally(() => index.close()) };
}

async function startServer([command = '', ...args]: string[]): Promise<Client> {
  const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
  // The operator typed the command, so it gets their environment as it would in their shell: servers read keys there.
  const env = process.env as Record<string, string>;
  const transport = new StdioClientTransport({ command, args, env, stderr: 'pipe' });
  let said = '';
  transport.stderr?.on('data', (chunk) => {
    said = (said + chunk).slice(-LAST_WORDS);
  });
  const client = new Client(INFO, { versionNegotiation: { mode: 'auto' } });
  await client.connect(transport).catch(async (cause) => {
    await client.close();
    throw new CitewireError('source_unavailable', `It did not start: ${messageOf(cause)} ${said}`.trim(), { cause });
  });
  return client;
}

/** A server is named without its arguments or its URL's query, which may hold a key. */
async function mcpSearcher(source: McpSource): Promise<Searcher> {
  if (typeof source !== 'string') {
    return {
      name: source.getServerVersion()?.name ?? 'the MCP server',
      search: (question, _earlier, signal) => searchWith(source, { question, signal }),
      close: async () => {},
    };
  }
  const url = /^https?:\/\//i.test(source) ? URL.parse(source) : null;
  if (url) {
    return searcherOf(url.origin, async () => {
      const client = new Client(INFO, { versionNegotiation: { mode: 'auto' } });
      await client.connect(new StreamableHTTPClientTransport(url));
      return client;
    });
  }
  const words = (await import('string-argv')).parseArgsStringToArgv(source);
  if (words.length === 0)
    throw new CitewireError('invalid_option', 'Give an MCP server as its command line or its URL.');
  const name = words
    .filter((word) => !word.startsWith('-'))
    .slice(0, /\b(?:npx|uvx|node|python3?)$/.test(words[0] ?? '') ? 2 : 1);
  return searcherOf(name.join(' '), () => startServer(words));
}

/** One searcher for each folder and server. None is opened before its first search. */
export async function openSearchers(options: SearcherOptions): Promise<Searcher[]> {
  const folders = [...new Set(options.docs)].map((folder) => docsSearcher(folder, options));
  return [...folders, ...(await Promise.all(options.mcp.map(mcpSearcher)))];
}
