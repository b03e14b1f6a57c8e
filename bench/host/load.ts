import { randomUUID } from 'node:crypto';
import { connect as connectHttp2 } from 'node:http2';
import { connect } from 'node:net';
import { SendMessageRequest, TaskState } from '@a2a-js/sdk';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import type { Addresses } from './servers.js';

// The clients send prepared bytes with a fresh message id, so that they take little of the machine from the server.

export const BINDINGS = ['JSONRPC', 'HTTP+JSON', 'GRPC'] as const;
export type Binding = (typeof BINDINGS)[number];

const CONNECTIONS = 32;
const PLACEHOLDER = '#'.repeat(36);
const NOTHING = Buffer.alloc(0);

interface Connection {
  /** Sends one message, and says whether its task completed. */
  send(): Promise<boolean>;
  close(): void;
}

function withFreshId(template: Buffer): () => Buffer {
  const offset = template.indexOf(PLACEHOLDER);
  return () => {
    const bytes = Buffer.from(template);
    bytes.write(randomUUID(), offset);
    return bytes;
  };
}

function overHttp(origin: string, path: string, request: object): Connection {
  const { host, hostname, port } = new URL(origin);
  const body = JSON.stringify(request);
  const head = `POST ${path} HTTP/1.1\r\nhost: ${host}\r\na2a-version: 1.0\r\ncontent-type: application/json`;
  const next = withFreshId(Buffer.from(`${head}\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`));
  let answer = (_completed: boolean) => {};
  let reply = NOTHING;
  const hear = (size: number, buffer: Uint8Array) => {
    const chunk = Buffer.from(buffer.buffer, buffer.byteOffset, size);
    const received = reply.length > 0 ? Buffer.concat([reply, chunk]) : chunk;
    const headEnd = received.indexOf('\r\n\r\n');
    const length = /content-length: (\d+)/i.exec(received.toString('latin1', 0, headEnd))?.[1];
    const isWhole = length && received.length >= headEnd + 4 + Number(length);
    if (isWhole) answer(received.includes('TASK_STATE_COMPLETED'));
    // Copied, since the next read reuses the buffer.
    reply = isWhole ? NOTHING : Buffer.from(received);
    return true;
  };
  const onread = { buffer: Buffer.alloc(64 * 1024), callback: hear };
  const socket = connect({ port: Number(port), host: hostname, noDelay: true, onread });
  socket.on('close', () => answer(false));
  return {
    send: () =>
      new Promise((resolve) => {
        answer = resolve;
        socket.write(next());
      }),
    close: () => socket.destroy(),
  };
}

function overGrpc(origin: string, request: object): Connection {
  const { path, requestSerialize, responseDeserialize } = A2AService.sendMessage;
  const message = requestSerialize(SendMessageRequest.fromJSON(request));
  const frame = Buffer.concat([Buffer.alloc(5), message]);
  frame.writeUInt32BE(message.length, 1);
  const next = withFreshId(frame);
  const session = connectHttp2(origin);
  const headers = {
    ':method': 'POST',
    ':path': path,
    'content-type': 'application/grpc',
    te: 'trailers',
    'a2a-version': '1.0',
  };
  let sent = 0;
  const isCompleted = (chunks: Buffer[]) => {
    const { payload } = responseDeserialize(Buffer.concat(chunks).subarray(5));
    return payload?.$case === 'task' && payload.value.status?.state === TaskState.TASK_STATE_COMPLETED;
  };
  return {
    send: () =>
      new Promise((resolve) => {
        const chunks: Buffer[] = [];
        let succeeded = false;
        const stream = session.request(headers).on('data', (chunk: Buffer) => chunks.push(chunk));
        stream.on('trailers', (trailers) => {
          succeeded = trailers['grpc-status'] === '0';
        });
        // Decoding costs about as much as serving, so only some replies are decoded.
        stream.on('close', () => resolve(succeeded && (sent++ % 20 !== 0 || isCompleted(chunks)))).end(next());
      }),
    close: () => session.destroy(),
  };
}

/** Sends messages on 32 connections, each after the last reply, while `goOn` says so. Returns how many were sent. */
export async function load(
  server: Addresses,
  binding: Binding,
  requestWith: (messageId: string) => object,
  goOn: (sent: number) => boolean,
): Promise<number> {
  const params = requestWith(PLACEHOLDER);
  const open = {
    JSONRPC: () => overHttp(server.http, '/', { jsonrpc: '2.0', id: 1, method: 'SendMessage', params }),
    'HTTP+JSON': () => overHttp(server.http, '/message:send', params),
    GRPC: () => overGrpc(server.grpc, params),
  }[binding];
  let sent = 0;
  await Promise.all(
    Array.from({ length: CONNECTIONS }, open).map(async (connection) => {
      while (goOn(sent)) {
        sent += 1;
        if (!(await connection.send())) throw new Error(`A task did not complete over ${binding}.`);
      }
      connection.close();
    }),
  );
  return sent;
}
