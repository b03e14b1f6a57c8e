type Jwk = { kty: 'OKP'; crv: 'Ed25519'; x: string; d?: string };

// WebCrypto in Node takes each signature to another thread and back, which costs more than the signature does.
const native = globalThis.process?.getBuiltinModule?.('node:crypto');
const ED25519 = { name: 'Ed25519' };

export type Sign = (data: Uint8Array<ArrayBuffer>) => Promise<Uint8Array> | Uint8Array;
export type Verify = (data: Uint8Array<ArrayBuffer>, signature: Uint8Array<ArrayBuffer>) => Promise<boolean> | boolean;

export async function signingWith(jwk: Jwk): Promise<Sign> {
  if (native) {
    const key = native.createPrivateKey({ key: jwk, format: 'jwk' });
    return (data) => native.sign(null, data, key);
  }
  const key = await crypto.subtle.importKey('jwk', jwk, ED25519, false, ['sign']);
  return async (data) => new Uint8Array(await crypto.subtle.sign(ED25519, key, data));
}

export async function verifyingWith(jwk: Jwk): Promise<Verify> {
  if (native) {
    const key = native.createPublicKey({ key: jwk, format: 'jwk' });
    return (data, signature) => native.verify(null, data, key, signature);
  }
  const key = await crypto.subtle.importKey('jwk', jwk, ED25519, false, ['verify']);
  return (data, signature) => crypto.subtle.verify(ED25519, key, signature, data);
}
