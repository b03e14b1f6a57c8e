import { once } from 'node:events';
import { get } from 'node:http';
import { SignJWT, UnsecuredJWT } from 'jose';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { checkSettings } from '../../src/host/config/settings.js';
import { connect, fetchCard } from '../../src/host/index.js';
import { DONE, START, script, scripted } from '../host/harness/index.js';
import { bearer, CA, hostWith, keyFor, now, pair, quick, rest, startIssuer } from './helpers.js';

afterEach(() => vi.useRealTimers());
const skip = (ms) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms });

const WAYS = [
  ['JSONRPC', '1.0'],
  ['HTTP+JSON', '1.0'],
  ['GRPC', '1.0'],
  ['JSONRPC', '0.3'],
  ['HTTP+JSON', '0.3'],
  ['GRPC', '0.3'],
];

test.each(WAYS)('%s %s over TLS takes each kind of credential, and no call without one', async (binding, version) => {
  const [issuer, { key, entry }] = [await startIssuer(), keyFor('alice')];
  const callers = [];
  const execute = (request, bus) => {
    callers.push(request.context.user.userName);
    return scripted.executor.execute(request, bus);
  };
  const clients = [{ name: 'spiffe://example.org/alice' }];
  const host = await hostWith({
    agents: [{ ...scripted, executor: { execute } }],
    tls: pair('server'),
    host: 'localhost',
    auth: { apiKeys: [entry], jwt: issuer.settings, mtls: { ca: CA, clients } },
  });
  const send = async ({ tls, ...credentials }) =>
    (await connect(host.url, { binding, version, ...credentials, tls: { ca: CA, ...tls } })).sendMessage(quick());
  for (const good of [{ apiKey: key }, { token: key }, { token: () => issuer.token() }, { tls: pair('alice') }])
    await send(good);
  await expect(send({})).rejects.toThrow(/Authentication is required/);
  for (const name of ['stranger', 'expired'])
    await expect(send({ tls: pair(name) })).rejects.toThrow(/Authentication is required/);
  await expect(send({ tls: pair('bob') })).rejects.toThrow(/names no caller/);
  await expect(send({ apiKey: 'wrong', tls: pair('alice') })).rejects.toThrow(/not known/);
  expect(callers).toEqual(['alice', 'alice', 'jwt:alice', 'mtls:spiffe://example.org/alice']);
  await expect(connect(host.url)).rejects.toThrow(/Cannot reach.*certificate/);
});

describe('tokens', () => {
  async function setUp(more = {}) {
    const [issuer, errors] = [await startIssuer(), []];
    const host = await hostWith({
      auth: { jwt: { ...issuer.settings, ...more } },
      onError: (error) => errors.push(error),
    });
    const call = (token) => rest(`${host.url}/tasks`, bearer(token));
    return { issuer, errors, call, status: async (token) => (await call(token)).status };
  }

  test('each bad token gets 401 with a challenge, and is not repeated', async () => {
    const [{ issuer, call, errors }, other] = [await setUp(), await startIssuer()];
    const claims = { iss: issuer.settings.issuer, aud: 'agents', sub: 'alice', exp: now() + 600 };
    const [header, , signature] = (await issuer.token()).split('.');
    const wrong = [
      { aud: 'other' },
      { aud: undefined },
      { iss: 'https://other.example' },
      { exp: now() - 1 },
      { exp: undefined },
      { nbf: now() + 600 },
      { sub: undefined },
      { sub: '' },
      { sub: 7 },
    ];
    const tokens = [
      ...(await Promise.all(wrong.map(issuer.token))),
      await other.token(claims),
      new UnsecuredJWT(claims).encode(),
      await new SignJWT(claims)
        .setProtectedHeader({ alg: 'HS256', kid: issuer.keys[0].kid })
        .sign(Buffer.from(JSON.stringify(issuer.keys[0]))),
      `${header}.${Buffer.from(JSON.stringify({ ...claims, sub: 'bob' })).toString('base64url')}.${signature}`,
      'not-a-jwt',
    ];
    for (const token of tokens) {
      const { status, headers, text } = await call(token);
      expect([status, headers.get('www-authenticate')], text).toEqual([
        401,
        'Bearer realm="a2a", error="invalid_token"',
      ]);
      expect(text).not.toContain(token);
    }
    expect((await call(await issuer.token({ aud: ['other', 'agents'] }))).status).toBe(200);
    expect(errors).toEqual([]);
  });

  test('a token that was remembered still expires', async () => {
    const { issuer, status } = await setUp();
    const token = await issuer.token({ exp: now() + 40 });
    expect(await status(token)).toBe(200);
    skip(41_000);
    expect(await status(token)).toBe(401);
  });

  test('keys rotate, and unknown key ids do not flood the issuer', async () => {
    const { issuer, status } = await setUp();
    skip(0);
    const old = await issuer.token();
    expect(await status(old)).toBe(200);
    await issuer.rotate('RS256');
    for (let n = 0; n < 10; n++) await status(await issuer.token({ n }));
    expect(issuer.requests).toBe(2);
    vi.setSystemTime(Date.now() + 61_000);
    expect([await status(await issuer.token()), await status(old)]).toEqual([200, 401]);
  });

  test('while the issuer is down, callers are told to retry and the operator why', async () => {
    const { issuer, status, errors } = await setUp();
    issuer.isDown = true;
    expect(await status(await issuer.token())).toBe(503);
    expect(errors[0].message).toMatch(/Cannot get the keys of .*HTTP 500/);
    issuer.isDown = false;
    skip(2000);
    expect(await status(await issuer.token())).toBe(200);
  });

  test('a token cannot claim every tenant, or none', async () => {
    const { issuer, status } = await setUp({ tenantClaim: 'org' });
    for (const org of ['*', '', undefined]) expect(await status(await issuer.token({ org }))).toBe(401);
  });
});

describe('scopes', () => {
  const skills = ['look', 'spend'].map((id) => ({ id, name: id, description: id, tags: ['test'] }));
  const scopes = { all: ['a2a'], operations: { SendMessage: ['write'], push: ['hooks'] }, skills: { spend: ['pay'] } };
  async function setUp(routesBySkill) {
    const { entry, headers } = keyFor('alice', { scopes: ['a2a', 'write'] });
    const reader = keyFor('reader', { scopes: ['a2a'] });
    const agents = [{ ...scripted, card: { ...scripted.card, skills }, routesBySkill }];
    const host = await hostWith({ agents, auth: { apiKeys: [entry, reader.entry], scopes } });
    const send = (skillId, message = {}, configuration = undefined, steps = [...START, DONE]) =>
      rest(`${host.url}/message:send`, headers, script(steps, { metadata: { skillId }, ...message }, configuration));
    return { host, send, reader };
  }

  test('naming a skill narrows what is needed only if the agent keeps to it', async () => {
    const [routed, plain] = [await setUp(true), await setUp(false)];
    const answers = [
      routed.send('look'),
      routed.send('spend'),
      routed.send(),
      routed.send('other'),
      plain.send('look'),
    ];
    expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([200, 403, 403, 400, 403]);
    expect((await answers[1]).headers.get('www-authenticate')).toContain('error="insufficient_scope", scope="pay"');
  });

  test('neither AUTH_REQUIRED, streaming nor an inline webhook is a way round a scope', async () => {
    const { host, send, reader } = await setUp(true);
    const { task } = (await send('look', {}, undefined, [...START, ['status', 'AUTH_REQUIRED']])).body;
    expect((await send('spend', { taskId: task.id })).status).toBe(403);
    expect(
      (await rest(`${host.url}/message:stream`, reader.headers, script([], { metadata: { skillId: 'look' } }))).status,
    ).toBe(403);
    for (const name of ['taskPushNotificationConfig', 'task_push_notification_config']) {
      expect((await send('look', {}, { [name]: { url: host.url } })).text).toContain('lacks the scope hooks');
    }
  });

  test('the card declares what is enforced, as wire JSON', async () => {
    const card = await fetchCard((await setUp(true)).host.url);
    expect(card.securitySchemes).toEqual({
      apiKey: { apiKeySecurityScheme: { location: 'header', name: 'X-API-Key' } },
    });
    expect(card.securityRequirements).toEqual([{ schemes: { apiKey: { list: ['a2a'] } } }]);
    expect(card.skills.map((skill) => skill.securityRequirements)).toEqual([
      undefined,
      [{ schemes: { apiKey: { list: ['a2a', 'pay'] } } }],
    ]);
    expect(card.capabilities.extensions.at(-1).params).toMatchObject({ SendStreamingMessage: ['write'] });
  });
});

test('each caller has a rate of its own, and a key can expire', async () => {
  const keys = [keyFor('alice'), keyFor('bob', { requestsPerMinute: 1000 }), keyFor('old', { expires: '2020-01-01' })];
  const host = await hostWith({ auth: { apiKeys: keys.map(({ entry }) => entry), requestsPerMinute: 1 } });
  const answers = [];
  for (const index of [0, 0, 1, 1, 2]) answers.push(await rest(`${host.url}/tasks`, keys[index].headers));
  expect(answers.map(({ status }) => status)).toEqual([200, 429, 200, 200, 401]);
  expect(Number(answers[1].headers.get('retry-after'))).toBeGreaterThan(1);
});

describe('defaults', () => {
  const auth = { apiKeys: [keyFor('alice').entry] };

  test.each([
    [{ host: '0.0.0.0' }, /Set `auth`.*serve key.*`tls`.*`publicUrl`/],
    [{ host: '' }, /every address/],
    [{ host: '::', auth, tls: pair('server') }, /Set `publicUrl`/],
    [{ host: '192.0.2.1', auth }, /Set `tls`/],
    [{ host: '127.0.0.1.example.com', tls: pair('server') }, /Set `auth`/],
    [{ publicUrl: 'https://agents.example', tls: 'proxy' }, /Set `auth`/],
    [{ publicUrl: 'http://agents.example', tls: 'proxy', auth }, /publicUrl: expected an https URL/],
    [{ auth: {} }, /set apiKeys, jwt or mtls/],
    [{ auth: { mtls: { ca: CA } } }, /needs tls/],
    [{ auth: { jwt: { issuer: 'http://idp.example', audience: 'a' } } }, /issuer: expected an https URL/],
    [{ auth: { jwt: { issuer: 'https://idp.example' } } }, /audience/],
    [{ auth: { ...auth, scopes: { operations: { Getask: ['a'] } } } }, /Getask/],
    [{ auth: { apiKeys: [keyFor('a', { tenant: 'acme' }).entry] } }, /"acme", which is not in tenants/],
  ])('unsafe settings %# are refused before anything is bound', (settings, message) => {
    expect(() => checkSettings(settings)).toThrow(message);
  });

  test('a scope for a skill that no agent has is refused', () =>
    expect(hostWith({ auth: { ...auth, scopes: { skills: { typo: ['a'] } } } })).rejects.toThrow(/no agent's skill/));

  test('a web page cannot drive the host, directly or behind a proxy', async () => {
    const { entry, headers: key } = keyFor('alice');
    const publicUrl = 'https://agents.example';
    const [local, proxied] = [
      await hostWith({}),
      await hostWith({ auth: { apiKeys: [entry] }, tls: 'proxy', publicUrl }),
    ];
    async function status({ address }, headers) {
      const [response] = await once(
        get(`${address}/tasks`, { headers: { 'a2a-version': '1.0', ...key, ...headers } }),
        'response',
      );
      return response.resume().statusCode;
    }
    for (const host of [local, proxied]) {
      for (const headers of [
        { origin: 'https://other.example' },
        { origin: 'null' },
        { 'sec-fetch-site': 'cross-site' },
      ]) {
        expect(await status(host, headers)).toBe(403);
      }
    }
    expect(await status(local, { host: 'other.example' })).toBe(403);
    expect(await status(proxied, { host: 'upstream:8420', origin: publicUrl })).toBe(200);
    const { supportedInterfaces } = await fetchCard(proxied.address);
    expect(supportedInterfaces.slice(1, 3).map(({ url }) => url)).toEqual([
      `${publicUrl}/agents/scripted`,
      'agents.example:443',
    ]);
  });
});
