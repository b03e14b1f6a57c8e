import type { CallToolResult, Client, Tool } from '@modelcontextprotocol/client';
import pLimit from 'p-limit';
import * as z from 'zod';
import type { Capture } from '../../contract/capture.js';
import { CitewireError, messageOf } from '../../contract/errors.js';
import { CaptureLog } from '../../mcp/log.js';
import { parseJsonBlocks } from '../../mcp/results.js';
import { callTraced } from '../../mcp/traced-call.js';
import type { Unreadable } from '../docs/docs-index.js';
import type { Retrieved } from './candidates.js';
import type { Findings } from './retrieve.js';
import { planFor, type SearchPlan } from './tool-plan.js';

export interface Search {
  question: string;
  earlier?: string;
  signal: AbortSignal;
  timeout?: number;
}

const MOST_HITS = 10;
const MOST_EARLIER_HITS = 2;
/** A server that cannot search has all its documents read for each question, so their number is bounded. */
const MOST_READS = 500;
const CONCURRENT_CALLS = 4;

const hitsSchema = z.object({
  results: z.array(z.object({ id: z.string(), text: z.string().optional(), start: z.int().optional() })),
  unreadable: z.array(z.object({ source: z.string(), reason: z.string() })).catch([]),
});

const textsOf = ({ content }: CallToolResult) => content.flatMap((block) => (block.type === 'text' ? block.text : []));
const whole = (captures: Capture[]): Retrieved[] => captures.map((capture) => ({ capture }));

/** The calls of one search. Each result is captured with its call's arguments. */
class Session {
  readonly unreadable: Unreadable[] = [];
  readonly #log = new CaptureLog();
  readonly #options: { signal: AbortSignal; timeout?: number };

  constructor(
    readonly client: Client,
    { signal, timeout }: Search,
  ) {
    this.#options = { signal, timeout };
  }

  async call(name: string, args: Record<string, unknown>): Promise<CallToolResult> {
    const result = await callTraced(this.client.callTool.bind(this.client), { name, arguments: args }, this.#options);
    if (result.isError) throw new CitewireError('source_unavailable', textsOf(result).join(' ').slice(0, 500));
    await this.#log.recordTool({ name, arguments: args }, result, { server: this.client.getServerVersion()?.name });
    return result;
  }

  async read(uri: string): Promise<object> {
    const result = await this.client.readResource({ uri }, this.#options);
    await this.#log.recordResource(uri, result, { server: this.client.getServerVersion()?.name });
    return result;
  }

  capturesOf(result: object): Capture[] {
    return this.#log.of(result);
  }

  /** The captures of each source. One that fails is noted, and has none. */
  each(sources: string[], get: (source: string) => Promise<object>): Promise<Capture[][]> {
    const limit = pLimit(CONCURRENT_CALLS);
    const one = async (source: string) => {
      try {
        return this.capturesOf(await get(source));
      } catch (error) {
        this.#options.signal.throwIfAborted();
        this.unreadable.push({ source, reason: messageOf(error) });
        return [];
      }
    };
    return Promise.all(sources.map((source) => limit(one, source)));
  }
}

async function bySearch(session: Session, plan: SearchPlan, { question, earlier }: Search): Promise<Retrieved[]> {
  const search = async (query: string) => {
    const result = await session.call(plan.tool, { [plan.parameter]: query });
    const value = result.structuredContent ?? parseJsonBlocks(textsOf(result))[0];
    return { result, listed: plan.fetch ? hitsSchema.safeParse(value).data : undefined };
  };
  const { result, listed } = await search(question);
  if (!listed || !plan.fetch) {
    const links = result.content.flatMap((block) => (block.type === 'resource_link' ? block.uri : []));
    const linked = await session.each(links.slice(0, MOST_HITS), (uri) => session.read(uri));
    return whole([...session.capturesOf(result), ...linked.flat()]);
  }
  for (const unreadable of listed.unreadable) session.unreadable.push(unreadable);

  const cited = (earlier && (await search(earlier)).listed?.results) || [];
  const hits = [...listed.results.slice(0, MOST_HITS), ...cited.slice(0, MOST_EARLIER_HITS)];
  const ids = [...new Set(hits.map(({ id }) => id))];
  const fetched = await session.each(ids, (id) => session.call(plan.fetch as string, { id }));
  return hits.flatMap(({ id, text, start: from }) =>
    (fetched[ids.indexOf(id)] ?? []).map((capture) => {
      // Only our own server says where a passage starts. Another's snippet may be any line of the document.
      const found = text && from !== undefined && capture.text.startsWith(text, from);
      return found ? { capture, span: { start: from, end: from + text.length } } : { capture };
    }),
  );
}

function bounded(sources: string[]): string[] {
  if (sources.length <= MOST_READS) return sources;
  const message = `It has no search tool, and more than ${MOST_READS} documents to read. For local files, use --docs.`;
  throw new CitewireError('limit_exceeded', message);
}

/** The reference filesystem server searches only by name. */
async function byFiles(session: Session): Promise<Retrieved[]> {
  const lines = async (tool: string, args = {}) =>
    textsOf(await session.call(tool, args))
      .flatMap((text) => text.split('\n'))
      .filter((line) => /^(?:\/|[A-Za-z]:\\)/.test(line));
  const wanted = { pattern: '**/*.{md,markdown,txt,html,htm,pdf,docx}', excludePatterns: ['**/.*', '**/node_modules'] };
  const folders = await lines('list_allowed_directories');
  const paths = (await Promise.all(folders.map((path) => lines('search_files', { path, ...wanted })))).flat();
  const toolFor = (path: string) => (/\.(?:pdf|docx)$/.test(path) ? 'read_media_file' : 'read_text_file');
  return whole((await session.each(bounded(paths), (path) => session.call(toolFor(path), { path }))).flat());
}

async function byResources(session: Session, { signal }: Search, tools: Tool[]): Promise<Retrieved[]> {
  const { client } = session;
  const listed = client.getServerCapabilities()?.resources && (await client.listResources(undefined, { signal }));
  const uris = listed?.resources.map(({ uri }) => uri) ?? [];
  if (uris.length === 0) {
    const names = tools.map(({ name }) => name).join(', ') || 'none';
    throw new CitewireError('invalid_option', `It has no search tool and no resources. Its tools: ${names}.`);
  }
  return whole((await session.each(bounded(uris), (uri) => session.read(uri))).flat());
}

/** Finds what a server holds on a question: by its search tool, or else by reading its files or resources. */
export async function searchWith(client: Client, search: Search): Promise<Findings> {
  const { signal } = search;
  const { tools } = client.getServerCapabilities()?.tools
    ? await client.listTools(undefined, { signal })
    : { tools: [] };
  const session = new Session(client, search);
  const plan = planFor(tools);
  const retrieved = await (plan === 'files'
    ? byFiles(session)
    : plan
      ? bySearch(session, plan, search)
      : byResources(session, search, tools));
  return { retrieved, unreadable: session.unreadable };
}
