import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { SendMessageRequest } from '@a2a-js/sdk';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { onTestFinished } from 'vitest';
import { createApiKey, startHost } from '../../src/host/index.js';
import { DONE, START, scratchFolder, script, scripted } from '../host/harness/index.js';

export const fixture = (name) => join(import.meta.dirname, 'fixtures', name);
export const CA = readFileSync(fixture('ca.pem'), 'utf8');

/** A certificate and its key, made for these tests alone. */
export function pair(name) {
  const pem = readFileSync(fixture(`${name}.pem`), 'utf8');
  return { cert: pem, key: pem };
}

export const quick = (message = {}) => SendMessageRequest.fromJSON(script([...START, DONE], message));
export const bearer = (token) => ({ authorization: `Bearer ${token}` });
export const now = () => Math.floor(Date.now() / 1000);

export function keyFor(caller, more = {}) {
  const { key, sha256 } = createApiKey();
  return { key, entry: { caller, sha256, ...more }, headers: { 'x-api-key': key } };
}

export async function serverOf(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export async function hostWith(options) {
  const db = join(scratchFolder(), 'tasks.db');
  const host = await startHost({ agents: [scripted], db, port: 0, limits: { drainMs: 0 }, ...options });
  onTestFinished(() => host.close());
  return host;
}

/** An OpenID provider on loopback. */
export async function startIssuer() {
  const issuer = { keys: [], isDown: false, requests: 0 };
  const url = await serverOf((request, response) => {
    issuer.requests += 1;
    if (issuer.isDown) return response.writeHead(500).end();
    const body = request.url === '/jwks' ? { keys: issuer.keys } : { issuer: url, jwks_uri: `${url}/jwks` };
    response.end(JSON.stringify(body));
  });
  let current = {};
  async function rotate(alg = 'ES256') {
    const { privateKey, publicKey } = await generateKeyPair(alg);
    current = { privateKey, header: { alg, kid: randomUUID() } };
    issuer.keys = [{ ...(await exportJWK(publicKey)), ...current.header }];
  }
  await rotate();
  return Object.assign(issuer, {
    rotate,
    settings: { issuer: url, audience: 'agents' },
    token: (claims = {}) =>
      new SignJWT({ iss: url, aud: 'agents', sub: 'alice', exp: now() + 3600, ...claims })
        .setProtectedHeader(current.header)
        .sign(current.privateKey),
  });
}

/** One HTTP+JSON call. */
export async function rest(url, headers = {}, body = undefined) {
  const response = await fetch(url, {
    method: body ? 'POST' : 'GET',
    headers: { 'a2a-version': '1.0', 'content-type': 'application/json', ...headers },
    body: body && JSON.stringify(body),
  });
  const text = await response.text();
  return { status: response.status, headers: response.headers, text, body: JSON.parse(text) };
}
