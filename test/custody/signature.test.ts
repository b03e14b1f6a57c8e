import canonicalize from 'canonicalize';
import * as fc from 'fast-check';
import { CompactSign, compactVerify, importJWK } from 'jose';
import { expect, onTestFinished, test, vi } from 'vitest';
import { canonical } from '../../src/custody/digest.js';

test('the canonical form is that of the RFC 8785 reference package, and so are the refusals', async () => {
  const unit = fc.constantFrom('a', '\\', 'ud800', '\ud83d', '\ude00', '"', '\n', '€', '1', '10', '__proto__');
  const attempt = (write, value) => {
    try {
      return write(value);
    } catch {
      return 'refused';
    }
  };
  await fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), fc.jsonValue({ stringUnit: unit }), fc.double()), (value) => {
      expect(attempt(canonical, value)).toBe(attempt(canonicalize, value));
    }),
    { numRuns: 2000 },
  );
});

test.each(["Node's crypto", 'WebCrypto'])('with %s, jose reads our signatures and we read its', async (platform) => {
  vi.resetModules();
  if (platform === 'WebCrypto') {
    const hidden = vi.spyOn(process, 'getBuiltinModule').mockImplementation(() => undefined);
    await import('../../src/custody/ed25519.js').finally(() => hidden.mockRestore());
  }
  const subtle = vi.spyOn(crypto.subtle, 'sign');
  onTestFinished(() => subtle.mockRestore());
  const { createSigner, generatePrivateKey, openSigned } = await import('../../src/custody/signature.js');
  const { d, ...jwk } = await generatePrivateKey();
  const ours = await (await createSigner({ ...jwk, d })).sign('note', { a: '€' });
  expect(subtle).toHaveBeenCalledTimes(platform === 'WebCrypto' ? 1 : 0);
  expect(Buffer.from((await compactVerify(ours, jwk)).payload).toString()).toBe('{"a":"€"}');

  const key = await importJWK({ ...jwk, d }, 'EdDSA');
  const theirs = (header) =>
    new CompactSign(Buffer.from('{"a":1}'))
      .setProtectedHeader({ typ: 'note', kid: jwk.x, alg: 'EdDSA', ...header })
      .sign(key, { crit: { z: true } });
  expect(await openSigned('note', await theirs())).toEqual({ key: jwk.x, payload: { a: 1 } });
  const spareBits = ours.slice(0, -1) + String.fromCharCode(ours.charCodeAt(ours.length - 1) + 1);
  const refused = [
    await theirs({ typ: 'other' }),
    await theirs({ crit: ['z'], z: 1 }),
    `${ours}==`,
    `${ours}.`,
    `${ours}\n`,
    spareBits,
    ours.slice(0, -86),
  ];
  for (const jws of refused) expect(await openSigned('note', jws)).toBeUndefined();
});
