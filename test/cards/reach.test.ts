import { expect, test } from 'vitest';
import { connect, fetchCard } from '../../src/host/index.js';
import { quick, serverOf } from '../auth/helpers.js';

const securitySchemes = { key: { apiKeySecurityScheme: { location: 'header', name: 'X-Token' } } };
const cardAt = (url, protocolBinding = 'JSONRPC', more = {}) => ({
  name: 'A',
  supportedInterfaces: [{ url, protocolBinding, protocolVersion: '1.0' }],
  ...more,
});

/** Stands in for the network: serves a card, and notes every other request. */
function network(card, address) {
  const calls = [];
  async function fetch(url, { headers }) {
    if (String(url).endsWith('.json')) return Response.json(card);
    calls.push({ url: String(url), headers });
    return Response.json({ jsonrpc: '2.0', id: 1, result: { message: { messageId: 'm' } } });
  }
  return { calls, options: { fetch, resolveHost: async () => [address] } };
}

test.each(['JSONRPC', 'HTTP+JSON', 'GRPC'])('a card cannot lead %s to a private address', async (binding) => {
  const url = binding === 'GRPC' ? 'inside.example:443' : 'https://inside.example/a2a';
  const { calls, options } = network(cardAt(url, binding), '10.0.0.5');
  await expect(connect('https://agent.example', options)).rejects.toThrow(
    /private.*allow the origin https:\/\/inside.example/,
  );
  expect(calls).toEqual([]);
});

test('credentials stay with the host that the operator named, and with TLS', async () => {
  const apiKey = 'secret';
  const secured = network(cardAt('https://other.example', 'JSONRPC', { securitySchemes }), '93.184.216.34');
  await expect(connect('https://agent.example', { ...secured.options, apiKey })).rejects.toThrow(/allow that origin/);
  const allowOrigins = ['https://other.example'];
  await (await connect('https://agent.example', { ...secured.options, apiKey, allowOrigins })).sendMessage(quick());
  expect(secured.calls[0].headers['x-token']).toBe(apiKey);

  const open = network(cardAt('https://other.example'), '93.184.216.34');
  await (await connect('https://agent.example', { ...open.options, apiKey, token: apiKey })).sendMessage(quick());
  expect(JSON.stringify(open.calls)).not.toContain(apiKey);

  const plain = network(cardAt('http://agent.example'), '93.184.216.34');
  await expect(connect('https://agent.example', { ...plain.options, apiKey })).rejects.toThrow(/without TLS/);
});

test('a call follows no redirect, and a card only one that its interface could have named', async () => {
  let reached = 0;
  const target = await serverOf((_, response) => response.end(JSON.stringify({ name: `B${reached++}` })));
  const redirecting = (location) => serverOf((_, response) => response.writeHead(307, { location }).end());
  await expect(
    (await connect(cardAt(await redirecting(target)), { apiKey: 'secret' })).sendMessage(quick()),
  ).rejects.toThrow(/307/);
  expect(reached).toBe(0);
  expect(await fetchCard(await redirecting(target))).toEqual({ name: 'B0' });
  await expect(
    fetchCard(await redirecting('http://inside.example/'), { resolveHost: async () => ['10.0.0.5'] }),
  ).rejects.toThrow(/private/);
});

test('a malformed credential is not repeated, and an endless card is refused', async () => {
  const url = await serverOf((_, response) => response.end(' '.repeat(9 * 2 ** 20)));
  await expect((await connect(cardAt(url), { token: 'sec\nret' })).sendMessage(quick())).rejects.toThrow(
    /^The token must be one line/,
  );
  await expect(fetchCard(url)).rejects.toThrow(/larger than the limit/);
});
