import { readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createHttpClient, isPublicAddress, retryAfterMs } from '../../src/net/index.js';
import { folderWith } from '../sources/documents.js';
import { selfSigned, serve } from './servers.js';

function clientWith(options = {}) {
  const client = createHttpClient({ resolveHost: async () => ['127.0.0.1'], ...options });
  onTestFinished(() => client.close());
  return client;
}

const hello = (_, response) => response.end('hello');
const redirectTo = (location) => (_, response) => response.writeHead(302, { location }).end();

describe('the guard', () => {
  it.each(
    (
      '127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 ' +
      ':: ::1 fe80::1 fd00::1 fec0::1 ::ffff:10.0.0.1 ::a00:1 64:ff9b::a00:1 2002:a00:1:: nonsense'
    ).split(' '),
  )('holds %s not to be public', (address) => expect(isPublicAddress(address)).toBe(false));

  it.each(['93.184.216.34', '2606:2800:220:1::1', '::ffff:93.184.216.34', '64:ff9b::5db8:d822'])(
    'holds %s to be public',
    (address) => expect(isPublicAddress(address)).toBe(true),
  );

  it.each(['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'wiki.test'])(
    'never connects to %s',
    async (host) => {
      const { port, requests } = await serve(hello);
      for (const method of ['get', 'request', 'check']) {
        await expect(clientWith()[method](`http://${host}:${port}/`)).rejects.toMatchObject({
          code: 'address_refused',
        });
      }
      expect(requests).toHaveLength(0);
    },
  );

  it('checks each redirect', async () => {
    const inner = await serve(hello);
    for (const [target, code] of [
      [inner.origin, 'address_refused'],
      [`http://wiki.test:${inner.port}/`, 'address_refused'],
      [`file://${folderWith()}/secret.txt`, 'invalid_url'],
      ['/again', 'too_many_redirects'],
    ]) {
      const { origin } = await serve(redirectTo(target));
      await expect(clientWith({ allowOrigins: [origin] }).get(origin)).rejects.toMatchObject({ code });
    }
    expect(inner.requests).toHaveLength(0);
  });

  it('refuses a path as an allowed origin, since it would allow more than it says', () => {
    expect(() => clientWith({ allowOrigins: ['https://wiki.test/public'] })).toThrow('write https://wiki.test');
  });
});

describe('an allowed origin', () => {
  it('gets its credentials, and the origin that it redirects to does not', async () => {
    const other = await serve(hello);
    const wiki = await serve(redirectTo(other.origin));
    const client = clientWith({ allowOrigins: [{ origin: wiki.origin, headers: { Cookie: 'a=1' } }, other.origin] });
    const response = await client.get(wiki.origin, { headers: { 'X-Key': 'k' } });
    expect(response).toMatchObject({ url: `${other.origin}/`, redirected: true, public: false });
    expect(wiki.requests[0].headers).toMatchObject({ cookie: 'a=1', 'x-key': 'k' });
    expect(Object.keys(other.requests[0].headers).filter((name) => /cookie|x-key/.test(name))).toEqual([]);
  });

  it('is trusted by its own CA, through its own proxy', async () => {
    const tls = selfSigned('wiki.test');
    const { port } = await serve(hello, tls);
    const origin = `https://wiki.test:${port}`;
    const proxy = await serve(hello);
    const tunnels = [];
    proxy.server.on('connect', (request, socket) => {
      tunnels.push(request.url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket
        .on('error', () => {})
        .pipe(connect(port, '127.0.0.1').on('error', () => {}))
        .pipe(socket);
    });
    await expect(clientWith({ allowOrigins: [origin] }).get(origin)).rejects.toThrow(/self.signed/);
    for (const settings of [{}, { proxy: proxy.origin }]) {
      const response = await clientWith({ allowOrigins: [{ origin, ca: tls.cert, ...settings }] }).get(origin);
      expect(String(response.body)).toBe('hello');
    }
    await expect(clientWith({ proxy: proxy.origin }).get(origin)).rejects.toMatchObject({ code: 'address_refused' });
    expect(tunnels).toEqual([`wiki.test:${port}`]);
  });
});

describe('limits', () => {
  it.each([
    ['gzip', gzipSync],
    ['br', brotliCompressSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
  ])('decompresses %s up to the limit', async (coding, compress) => {
    const { origin } = await serve(({ url }, response) =>
      response.writeHead(200, { 'content-encoding': coding }).end(compress('a'.repeat(Number(url.slice(1))))),
    );
    const client = clientWith({ allowOrigins: [origin], maxBytes: 1000 });
    expect(String((await client.get(`${origin}/1000`)).body)).toBe('a'.repeat(1000));
    await expect(client.get(`${origin}/1001`)).rejects.toMatchObject({ code: 'too_large' });
  });

  it.each([{}, { 'content-length': 5000 }])('stops a body that is too long: %j', async (headers) => {
    const { origin } = await serve((_, response) => response.writeHead(200, headers).write('a'.repeat(2000)));
    await expect(clientWith({ allowOrigins: [origin], maxBytes: 1000 }).get(origin)).rejects.toMatchObject({
      code: 'too_large',
    });
  });

  it('gives up on a body or a name that never comes, and on a cut-off body', async () => {
    const { origin } = await serve((_, response) => response.write('a'));
    const client = clientWith({ allowOrigins: [origin], timeoutMs: 50, resolveHost: () => new Promise(() => {}) });
    for (const url of [origin, 'http://slow.test/'])
      await expect(client.get(url)).rejects.toMatchObject({ code: 'timeout' });
    const cut = await serve((_, response) =>
      response.writeHead(200, { 'content-length': 9 }).write('a', () => response.destroy()),
    );
    await expect(clientWith({ allowOrigins: [cut.origin] }).get(cut.origin)).rejects.toMatchObject({ code: 'network' });
  });

  it('keeps few requests in flight to one host', async () => {
    const waiting = [];
    let most = 0;
    const { origin } = await serve((_, response) => {
      most = Math.max(most, waiting.push(response));
      if (waiting.length === 2) setImmediate(() => waiting.splice(0).map((held) => held.end()));
    });
    const client = clientWith({ allowOrigins: [origin], perHost: 2 });
    await Promise.all([1, 2, 3, 4, 5, 6].map((n) => client.get(`${origin}/${n}`)));
    expect(most).toBe(2);
  });

  it('retries after Retry-After, and leaves alone a host that asks for a long pause', async () => {
    const { origin, requests } = await serve((_, response, count) =>
      count === 2 ? response.end('ok') : response.writeHead(429, { 'retry-after': count === 1 ? '0' : '3600' }).end(),
    );
    const client = clientWith({ allowOrigins: [origin] });
    expect((await client.get(origin)).status).toBe(200);
    for (const path of ['/a', '/b']) await expect(client.get(origin + path)).rejects.toThrow('Retry-After');
    expect(requests).toHaveLength(3);
    expect([retryAfterMs('2'), retryAfterMs(new Date(0).toUTCString()), retryAfterMs(undefined)]).toEqual([
      2000,
      0,
      undefined,
    ]);
  });
});

it('posts once and follows no redirect', async () => {
  const { origin, requests } = await serve((request, response) =>
    request.pipe(response.writeHead(307, { location: '/b' })),
  );
  const response = await clientWith({ allowOrigins: [origin] }).request(origin, { method: 'POST', body: 'event' });
  expect([response.status, String(response.body), requests.length]).toEqual([307, 'event', 1]);
});

it('revalidates what an earlier run cached, and writes nothing that needed credentials', async () => {
  let version = 'one';
  const { origin, requests } = await serve(({ headers }, response) =>
    headers['if-none-match'] === version
      ? response.writeHead(304).end()
      : response.writeHead(200, { etag: version }).end(version),
  );
  const cacheFolder = folderWith();
  const get = async (headers?) =>
    String((await clientWith({ allowOrigins: [{ origin, headers }], cacheFolder }).get(origin)).body);
  expect(await get({ authorization: 'secret' })).toBe('one');
  expect(readdirSync(cacheFolder)).toEqual([]);
  expect([await get(), await get()]).toEqual(['one', 'one']);
  expect(requests[2].headers['if-none-match']).toBe('one');
  version = 'two';
  expect(await get()).toBe('two');
});
