import { once } from 'node:events';
import { fsyncSync, openSync, writeSync } from 'node:fs';
import { createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

// The least that a durable proxy can do: it reads nothing, and syncs each reply to a file before it passes that on.

const [upstream, file] = process.argv.slice(2) as [string, string];
const log = openSync(file, 'a');
const server = createServer(async (call, response) => {
  const passed = call.pipe(request(upstream + call.url, { method: call.method, headers: call.headers }));
  const [reply] = (await once(passed, 'response')) as [IncomingMessage];
  const body = await buffer(reply);
  writeSync(log, body);
  fsyncSync(log);
  response.setHeader('content-type', 'application/json');
  response.end(call.method === 'GET' ? body.toString().replaceAll(upstream, url) : body);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
console.log(JSON.stringify({ url }));
