import { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { version } from '../version.js';
import type { DocsIndex } from './docs-index.js';

const READ_ONLY = { readOnlyHint: true, idempotentHint: true, openWorldHint: false };

const searchInput = z.object({
  query: z.string().max(4000).describe('A question or some keywords.'),
  limit: z.int().min(1).max(50).default(10).describe('The most passages to return.'),
});
const fetchInput = z.object({ id: z.string().describe('The id of a search result.') });

const reply = (value: Record<string, unknown>) => ({
  content: [{ type: 'text' as const, text: JSON.stringify(value) }],
  structuredContent: value,
});

/** An MCP server with `search` and `fetch` tools over an index, in the shape of OpenAI's convention. */
export function createDocsServer(index: DocsIndex): McpServer {
  const server = new McpServer({ name: 'citewire-docs', version });
  server.registerTool(
    'search',
    {
      description:
        'Searches the documents. Returns verbatim passages, the best first, each with the id of its document.',
      inputSchema: searchInput,
      annotations: READ_ONLY,
    },
    async ({ query, limit }, { mcpReq }) => {
      const { hits, documents, unreadable } = await index.search(query, limit, mcpReq.signal);
      return reply({ results: hits, documents, unreadable });
    },
  );
  server.registerTool(
    'fetch',
    {
      description:
        'Returns the text of a document that search found. Of a very long one, the part that holds the passage.',
      inputSchema: fetchInput,
      annotations: READ_ONLY,
    },
    async ({ id }, { mcpReq }) => {
      const part = await index.fetch(id, mcpReq.signal);
      if (!part)
        return { isError: true, content: [{ type: 'text', text: `No document has the id ${JSON.stringify(id)}.` }] };
      const { title, text, url, ...metadata } = part;
      return reply({ id, title, text, url, metadata });
    },
  );
  return server;
}
