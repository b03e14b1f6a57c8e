import { generateKeyPairSync, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { onTestFinished } from 'vitest';

/** A server on loopback that lives as long as the test, and remembers its requests. */
export async function serve(handler, tls?) {
  const server = tls ? createTlsServer(tls) : createServer();
  const requests = [];
  server.on('request', (request, response) => {
    requests.push(request);
    handler(request, response, requests.length);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address();
  return { server, port, requests, origin: `${tls ? 'https' : 'http'}://127.0.0.1:${port}` };
}

/** A fresh self-signed certificate for a host name. */
export function selfSigned(host) {
  const der = (tag, ...parts) => {
    const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
    const { length } = body;
    const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
    return Buffer.concat([Buffer.from([tag, ...size]), body]);
  };
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const algorithm = der(0x30, der(6, [43, 101, 112]));
  const name = der(0x30, der(0x31, der(0x30, der(6, [85, 4, 3]), der(12, host))));
  const validity = der(0x30, der(23, '200101000000Z'), der(23, '491231000000Z'));
  const key = publicKey.export({ type: 'spki', format: 'der' });
  const body = der(0x30, der(2, [1]), algorithm, name, validity, name, key);
  const base64 = der(0x30, body, algorithm, der(3, [0], sign(null, body, privateKey))).toString('base64');
  return {
    cert: `-----BEGIN CERTIFICATE-----\n${base64.replace(/.{64}(?=.)/g, '$&\n')}\n-----END CERTIFICATE-----\n`,
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
  };
}
