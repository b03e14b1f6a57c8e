import { createPublicKey, generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { verifyAgentCardSignature } from '@a2a-js/sdk';
import canonicalize from 'canonicalize';
import { FlattenedSign } from 'jose';
import { expect, test } from 'vitest';
import { specifiedForm } from '../../src/host/cards/canonical.js';
import { readSigningKey } from '../../src/host/cards/keys.js';
import { signCard } from '../../src/host/cards/signature.js';
import { connect, fetchCard, verifyCard } from '../../src/host/index.js';
import { hostWith, keyFor, quick, rest, serverOf } from '../auth/helpers.js';
import { scripted } from '../host/harness/index.js';

const newKey = (type = 'ec', options = { namedCurve: 'P-256' }) =>
  generateKeyPairSync(type, options).privateKey.export({ format: 'pem', type: 'pkcs8' });
const publicOf = (key) => createPublicKey(key).export({ format: 'jwk' });

/** Signed by a2a-sdk 1.4.1 for Python: `signed` as its protobuf JSON, `served` as its server sends it. */
const python = JSON.parse(readFileSync(join(import.meta.dirname, 'fixtures/python-sdk.json'), 'utf8'));
const { signatures: _, ...sample } = python.signed;

/** Every card that differs from `value` in one place: a value changed, or a field or an item removed or added. */
function* edits(value, { add }) {
  if (typeof value !== 'object') {
    yield typeof value === 'boolean' ? !value : value + (typeof value === 'number' ? 1 : 'x');
    return;
  }
  if (add) yield Array.isArray(value) ? [...value, {}] : { ...value, added: '' };
  for (const key of Object.keys(value).filter((name) => name !== 'signatures')) {
    for (const edited of edits(value[key], { add })) yield Object.assign(structuredClone(value), { [key]: edited });
    if (add) {
      const rest = Object.entries(value).filter(([name]) => name !== key);
      yield Array.isArray(value) ? rest.map(([, each]) => each) : Object.fromEntries(rest);
    }
  }
}

test("the canonical form is that of the specification's example in 8.4.1", () => {
  const capabilities = { streaming: false, pushNotifications: false, extensions: [] };
  expect(canonicalize(specifiedForm({ name: 'Example Agent', description: '', capabilities, skills: [] }))).toBe(
    '{"capabilities":{"pushNotifications":false,"streaming":false},"description":"","name":"Example Agent","skills":[]}',
  );
});

test('any change to a card that we signed breaks its signature', async () => {
  const key = newKey();
  const signed = await signCard(sample, [await readSigningKey(key)]);
  expect(signed.signatures).toHaveLength(2);
  await verifyCard(signed, [publicOf(key)]);
  const all = [...edits(signed, { add: true })];
  expect(all.length).toBeGreaterThan(100);
  for (const edited of all)
    await expect(verifyCard(edited, [publicOf(key)]), JSON.stringify(edited)).rejects.toThrow(/no valid signature/);
});

test('a card signed by the Python SDK verifies, and gives only what that signature covers', async () => {
  for (const card of [python.signed, python.served])
    expect((await verifyCard(card, [python.key])).keyId).toBe('python-1');
  const { card: covered } = await verifyCard({ ...python.signed, url: 'https://other.example' }, [python.key]);
  expect(covered).not.toHaveProperty('url');
  expect(covered.securitySchemes.oauth.oauth2SecurityScheme.flows.clientCredentials.tokenUrl).toBe(
    'https://idp.example/token',
  );
  for (const edited of edits(python.signed, { add: false })) {
    await expect(verifyCard(edited, [python.key]), JSON.stringify(edited)).rejects.toThrow();
  }
});

test.each([
  ['ec', { namedCurve: 'P-384' }],
  ['ed25519', {}],
  ['rsa', { modulusLength: 2048 }],
])('a host signs each edition once with a %s key, for us and for the official SDK', async (type, options) => {
  const [key, alice] = [newKey(type, options), keyFor('alice')];
  const agents = [{ ...scripted, extendedCard: { description: 'More.' } }];
  const host = await hostWith({ agents, cardKeys: [newKey(), key], auth: { apiKeys: [alice.entry] } });
  const trustedKeys = [publicOf(key)];
  const place = `${host.url}/.well-known/agent-card.json`;
  const [first, again, legacy] = [await rest(place), await rest(place), await rest(place, { 'a2a-version': '' })];
  expect(again.text).toBe(first.text);
  expect(first.headers.get('cache-control')).toBe('max-age=60');
  expect(
    (await fetch(place, { headers: { 'a2a-version': '1.0', 'if-none-match': first.headers.get('etag') } })).status,
  ).toBe(304);
  expect(legacy.body).toMatchObject({
    security: [{ apiKey: [] }],
    securitySchemes: { apiKey: { type: 'apiKey', in: 'header' } },
  });

  const extended = `${host.url}/extendedAgentCard`;
  expect((await rest(extended)).status).toBe(401);
  const more = await rest(extended, alice.headers);
  expect([first.text.includes('More.'), more.body.description]).toEqual([false, 'More.']);
  const { keys } = (await rest(`${host.url}/.well-known/agent-card-keys.json`)).body;
  expect(keys.filter((each) => 'd' in each)).toEqual([]);
  for (const { body } of [first, legacy, more]) {
    await verifyCard(body, trustedKeys);
    await verifyAgentCardSignature(async (kid) => keys.find((each) => each.kid === kid))(body);
  }
  await (await connect(host.url, { trustedKeys, apiKey: alice.key })).sendMessage(quick());
});

test('a key that only the card vouches for is never fetched or used', async () => {
  const [theirs, ours] = [await readSigningKey(newKey()), publicOf(newKey())];
  let fetched = 0;
  const jku = await serverOf((_, response) => response.end(JSON.stringify({ keys: [theirs.jwk], n: fetched++ })));
  const payload = Buffer.from(canonicalize(specifiedForm(sample)));
  const signedWith = async (header, key) => ({
    ...sample,
    signatures: [await new FlattenedSign(payload).setProtectedHeader(header).sign(key)],
  });
  const carrying = await signedWith({ alg: 'ES256', kid: 'a', jku, jwk: theirs.jwk }, theirs.key);
  await verifyCard(carrying, [{ ...theirs.jwk, kid: 'a' }]);
  for (const card of [
    carrying,
    await signedWith({ alg: 'HS256' }, Buffer.from(JSON.stringify(ours))),
    { ...sample, signatures: [null, {}] },
  ]) {
    await expect(verifyCard(card, [ours])).rejects.toThrow(/no valid signature/);
  }
  expect(fetched).toBe(0);
  await expect(connect((await hostWith({})).url, { trustedKeys: [ours] })).rejects.toThrow(/not signed/);
});

test('an extended card is not served by a host that cannot tell who asks', () =>
  expect(hostWith({ agents: [{ ...scripted, extendedCard: {} }] })).rejects.toThrow(/needs auth/));

test("the card is at the agent's own address too", async () => {
  const host = await hostWith({});
  expect((await rest(host.agentUrl('scripted'))).body).toEqual(await fetchCard(host.url));
});
