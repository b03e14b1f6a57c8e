import { isUtf8 } from 'node:buffer';
import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { ContentTypeNotSupportedError } from '@a2a-js/sdk/errors';
import type { Limits } from '../options.js';
import { Refusal } from '../protocol/errors.js';
import { drained } from './drained.js';

/** How one binding writes a stream's responses and its last error as the data of server-sent events. */
export interface Framing {
  response(json: string): string;
  error(error: unknown): string;
}

const JSON_TYPE = /^application\/([\w.-]+\+)?json\s*(;|$)/i;

/** One HTTP request and its response, with what JSON-RPC and HTTP+JSON both need of them. */
export class Exchange {
  readonly path: string;
  readonly query: URLSearchParams | undefined;
  /** The headers, with the service parameters that may come in the query instead. */
  readonly headers: IncomingHttpHeaders;

  constructor(
    readonly request: IncomingMessage,
    readonly response: ServerResponse,
    readonly limits: Limits,
  ) {
    const url = request.url ?? '/';
    const mark = url.indexOf('?');
    this.path = mark === -1 ? url : url.slice(0, mark);
    this.query = mark === -1 ? undefined : new URLSearchParams(url.slice(mark));
    this.headers = request.headers;
    for (const [name, value] of this.query ?? []) {
      if (name.toLowerCase() === 'a2a-version') this.headers['a2a-version'] ||= value;
    }
  }

  readonly onGone = (listener: () => void): void => {
    if (this.response.closed) listener();
    else this.response.once('close', listener);
  };

  /** The body's JSON, or undefined if there is no body. */
  async json(): Promise<unknown> {
    const body = await this.#body();
    if (body.length === 0) return undefined;
    // A web page can post other types to any address without asking first.
    if (!JSON_TYPE.test(this.headers['content-type'] ?? '')) {
      throw new ContentTypeNotSupportedError('Content-Type must be application/json or application/a2a+json.');
    }
    if (!isUtf8(body)) throw new Refusal('INVALID_JSON', 'The body is not UTF-8.');
    try {
      return JSON.parse(body.toString().replace(/^\uFEFF/, ''));
    } catch (error) {
      throw new Refusal('INVALID_JSON', `The body is not JSON: ${(error as Error).message}`);
    }
  }

  send(status: number, type: string, body: string, headers?: OutgoingHttpHeaders): void {
    const bytes = Buffer.from(body);
    this.response.writeHead(status, { 'content-type': type, 'content-length': bytes.length, ...headers }).end(bytes);
  }

  /**
   * Sends a stream as server-sent events, no faster than the caller reads. Until the first response nothing is sent,
   * so an error before it is thrown, for the binding to give as a plain reply.
   */
  async stream(groups: AsyncIterable<string[]>, framing: Framing, headers: () => OutgoingHttpHeaders): Promise<void> {
    const { response } = this;
    const write = (text: string) => {
      if (!response.headersSent) {
        const sse = { 'content-type': 'text/event-stream', 'cache-control': 'no-cache', 'x-accel-buffering': 'no' };
        response.writeHead(200, { ...sse, ...headers() });
      }
      response.write(text);
    };
    try {
      for await (const group of this.paced(groups, write)) {
        write(group.map((json) => `data: ${framing.response(json)}\n\n`).join(''));
      }
    } catch (error) {
      if (!response.headersSent) throw error;
      write(`event: error\ndata: ${framing.error(error)}\n\n`);
    }
    response.end();
  }

  /** Gives each group once the caller has read the last, with heartbeats meanwhile. A caller that stalls is cut off. */
  async *paced(groups: AsyncIterable<string[]>, write: (text: string) => unknown): AsyncGenerator<string[], void> {
    const { response, limits } = this;
    const heartbeat = setInterval(() => response.writableNeedDrain || write(': heartbeat\n\n'), limits.heartbeatMs);
    try {
      for await (const group of groups) {
        heartbeat.refresh();
        yield group;
        if (!response.writableNeedDrain || (await drained(response, limits.stalledReaderMs))) continue;
        response.destroy();
        return;
      }
    } finally {
      clearInterval(heartbeat);
    }
  }

  #body(): Promise<Buffer> {
    const { request } = this;
    const limit = this.limits.requestBytes;
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let size = 0;
      const refuse = () => {
        // The rest is read and dropped, since a client that is cut off while it writes never sees the reason.
        request.removeAllListeners('data').resume();
        chunks.length = 0;
        reject(new Refusal('REQUEST_TOO_LARGE', `The request is larger than the limit of ${limit} bytes.`));
      };
      request.on('error', () => reject(new Refusal('INVALID_REQUEST', 'The request was cut short.')));
      if (Number(this.headers['content-length']) > limit) return refuse();
      request.on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > limit) refuse();
        else chunks.push(chunk);
      });
      request.on('end', () => resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)));
    });
  }
}

/** The header that echoes the active extensions. */
export function echo(extensions: readonly string[], version = '1.0'): Record<string, string> {
  if (extensions.length === 0) return {};
  return { [version === '0.3' ? 'x-a2a-extensions' : 'a2a-extensions']: extensions.join(', ') };
}
