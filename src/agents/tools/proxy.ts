import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import * as z from 'zod';
import type { Capture } from '../../contract/capture.js';
import { messageOf } from '../../contract/errors.js';
import { isRecord } from '../../contract/recognise.js';
import { formatPassages, type Passage, type RecordOptions } from '../../mcp/index.js';
import type { Desk } from './desk.js';
import { citePassage, verifyAnswer } from './tools.js';

type Id = string | number;
type Fields = Record<string, unknown>;
type Call = { id: Id; method: string; params?: Fields };

export interface ProxyOptions extends Pick<RecordOptions, 'root' | 'sourceType' | 'tools'> {
  onCapture?(capture: Capture): unknown;
  onError?(error: unknown): void;
}

/** The prefix keeps them apart from the wrapped server's own. */
const OWN_TOOLS = new Map([verifyAnswer, citePassage].map((tool) => [`citewire_${tool.name}`, tool]));
const OWN_LISTING = Array.from(OWN_TOOLS, ([name, { description, inputSchema, annotations }]) => ({
  name,
  description,
  annotations,
  inputSchema: z.toJSONSchema(inputSchema, { io: 'input' }),
}));

/** Up to this many characters of passages are repeated whole. Beyond that, each is named by its opening words. */
const REPEAT_LIMIT = 8000;
/** So many passages of one result get ids. More could take it past the size at which a client hangs up. */
const MOST_PASSAGES = 2000;
const OPENING = /^.{0,40}\S{0,20}/su;
const INTERNAL_ERROR = -32603;
const METHOD_NOT_FOUND = -32601;

const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function indexOf(all: Passage[]): string {
  const passages = all.slice(0, MOST_PASSAGES);
  const isLong = passages.reduce((size, { text }) => size + text.length, 0) > REPEAT_LIMIT;
  const shown = passages.map((passage) => {
    const opening = isLong ? (OPENING.exec(passage.text)?.[0] ?? '') : passage.text;
    return { ...passage, text: opening === passage.text ? opening : `${opening} …` };
  });
  const rest =
    all.length > MOST_PASSAGES ? '\n\nTo cite a later passage, give its words to citewire_cite_passage.' : '';
  return `To cite a passage of this result, write its id after your sentence.\n\n${formatPassages(shown)}${rest}`;
}

/**
 * Joins an MCP client to a server, message by message, so that it passes whatever either says in any revision of the
 * protocol. It captures the sources in results, adds their passage ids, and answers for two tools of its own.
 */
export class CaptureProxy {
  private readonly asked = new Map<Id, Call>();
  private readonly running = new Map<Id, AbortController>();
  /** Capturing takes time, and must not reorder the server's messages. */
  private delivered = Promise.resolve();
  private serverName: string | undefined;

  constructor(
    private readonly client: Transport,
    private readonly server: Transport,
    private readonly desk: Desk,
    private readonly options: ProxyOptions = {},
  ) {}

  /** Resolves with the side that closed, once the other has been closed too. */
  async run(): Promise<'client' | 'server'> {
    const { client, server } = this;
    const closed = new Promise<'client' | 'server'>((resolve) => {
      client.onclose = () => resolve('client');
      server.onclose = () => resolve('server');
    });
    client.onmessage = (message) => void this.fromClient(message).catch(this.report);
    server.onmessage = (message) => {
      this.delivered = this.delivered.then(async () => client.send(await this.fromServer(message))).catch(this.report);
    };
    await server.start();
    client.onerror = server.onerror = this.report;
    await client.start();
    const side = await closed;
    if (side === 'server') await this.delivered;
    for (const controller of this.running.values()) controller.abort();
    await Promise.all([client.close(), server.close()]);
    return side;
  }

  private readonly report = (error: unknown) => this.options.onError?.(error);

  private async fromClient(message: JSONRPCMessage): Promise<void> {
    if (!('method' in message)) return this.server.send(message);
    if (!('id' in message)) {
      const id = message.method === 'notifications/cancelled' ? (message.params?.requestId as Id) : '';
      this.asked.delete(id);
      return this.running.has(id) ? this.running.get(id)?.abort() : this.server.send(message);
    }
    const { id, method, params } = message;
    const own = method === 'tools/call' && OWN_TOOLS.get(String(params?.name));
    if (own) {
      const controller = new AbortController();
      this.running.set(id, controller);
      const result = await own.call(this.desk, params?.arguments, controller.signal);
      this.running.delete(id);
      if (!controller.signal.aborted) await this.client.send(answer(message, result));
      return;
    }
    this.asked.set(id, message);
    await this.server
      .send(message)
      .catch(async (error) => this.client.send(await this.fromServer({ jsonrpc: '2.0', id, error: errorOf(error) })));
  }

  private async fromServer(message: JSONRPCMessage): Promise<JSONRPCMessage> {
    const call = 'method' in message || message.id === undefined ? undefined : this.asked.get(message.id);
    if (!call) return message;
    this.asked.delete(call.id);
    if ('error' in message) {
      const hasNoTools = call.method === 'tools/list' && message.error.code === METHOD_NOT_FOUND;
      return hasNoTools ? answer(call, { tools: OWN_LISTING, ttlMs: 0, cacheScope: 'private' }) : message;
    }
    const { result } = message as { result: Fields };
    // A result that cannot be captured still belongs to the client.
    const additions = await this.additionsTo(call, result).catch(this.report);
    return { ...message, result: { ...result, ...additions } } as JSONRPCMessage;
  }

  private async additionsTo({ method, params = {} }: Call, result: Fields): Promise<Fields> {
    const info = result.serverInfo ?? fieldsOf(result._meta)['io.modelcontextprotocol/serverInfo'];
    this.serverName ??= fieldsOf(info).name as string | undefined;
    const { root, sourceType, tools } = this.options;
    const settings = { root, sourceType, tools, server: this.serverName };
    const { log } = this.desk;
    switch (method) {
      case 'initialize':
        this.server.setProtocolVersion?.(String(result.protocolVersion));
        return { capabilities: { tools: {}, ...fieldsOf(result.capabilities) } };
      case 'server/discover':
        return { capabilities: { tools: {}, ...fieldsOf(result.capabilities) } };
      case 'tools/list':
        return result.nextCursor ? {} : { tools: [...listOf(result.tools), ...OWN_LISTING] };
      case 'tools/call': {
        const call = { name: String(params.name), arguments: params.arguments };
        const { passages, ...ids } = await this.keep(result, await log.recordTool(call, result, settings));
        if (passages.length === 0) return {};
        return { ...ids, content: [...listOf(result.content), { type: 'text', text: indexOf(passages) }] };
      }
      case 'resources/read': {
        const { passages, ...ids } = await this.keep(
          result,
          await log.recordResource(`${params.uri}`, result, settings),
        );
        return passages.length > 0 ? ids : {};
      }
      default:
        return {};
    }
  }

  private async keep(result: Fields, captures: Capture[]) {
    await Promise.all(captures.map(async (capture) => this.options.onCapture?.(capture))).catch(this.report);
    const passages = this.desk.log.passages(captures);
    const ids = passages
      .slice(0, MOST_PASSAGES)
      .map(({ id, capture: { url }, start, end }) => ({ id, url, start, end }));
    return { passages, _meta: { ...fieldsOf(result._meta), 'citewire/passages': ids } };
  }
}

/** From revision 2026-07-28, a request names its revision, and a result says that it is complete. */
function answer({ id, params }: Call, result: Fields): JSONRPCMessage {
  const isModern = 'io.modelcontextprotocol/protocolVersion' in fieldsOf(params?._meta);
  return { jsonrpc: '2.0', id, result: { ...result, ...(isModern && { resultType: 'complete' }) } };
}

const errorBody = z.object({ error: z.looseObject({ code: z.number(), message: z.string() }) });

/** Over HTTP, a server's error may come with a failing status, and the transport then throws it inside its own. */
function errorOf(thrown: unknown): { code: number; message: string } {
  try {
    return errorBody.parse(JSON.parse((thrown as { data: { text: string } }).data.text)).error;
  } catch {
    return { code: INTERNAL_ERROR, message: messageOf(thrown) };
  }
}
