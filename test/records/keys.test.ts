import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compactVerify, createLocalJWKSet } from 'jose';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openKeyring } from '../../src/api/keyring.js';
import { openRecords } from '../../src/api/records/index.js';
import { fetchJwks, readJwks } from '../../src/api/records/jwks.js';
import { keyFiles } from '../../src/api/records/key-files.js';
import { keyRow } from '../../src/store/records/keys.js';
import { folder } from './chains.js';

const AT = '2026-11-02T00:00:00Z';
const anotherKey = async () => (await openKeyring(folder()).signer()).key;
const trusts = async (keyring, key, at = AT) => (await keyring.trust())(key, at);

async function inDatabase() {
  const records = await openRecords({ db: join(folder(), 'tasks.db') });
  onTestFinished(() => records.close());
  return keyRow(records.database, { entries: [] });
}

describe.each([
  ['a folder', async () => keyFiles(folder())],
  ['a database', inDatabase],
])('a keyring in %s', (_, storage) => {
  test('makes one key, however many ask at once, and loses no change', async () => {
    const shared = await storage();
    const keyrings = Array.from({ length: 5 }, () => openKeyring(shared));
    const signers = await Promise.all(keyrings.map((keyring) => keyring.signer()));
    expect(new Set(signers.map(({ key }) => key)).size).toBe(1);
    await Promise.all(keyrings.map(async (keyring) => keyring.add([{ key: await anotherKey() }])));
    expect(await openKeyring(shared).entries()).toHaveLength(6);
  });

  test('rotates without breaking old signatures, and publishes both keys and no secret', async () => {
    const keyring = openKeyring(await storage());
    const old = await keyring.signer();
    const jws = await old.sign('note', {});
    const key = await keyring.rotate();
    expect([(await keyring.signer()).key, await trusts(keyring, old.key), await trusts(keyring, key)]).toEqual([
      key,
      true,
      true,
    ]);
    const jwks = await keyring.jwks();
    expect(jwks.keys.map(({ kid, d }) => [kid, d])).toEqual([
      [key, undefined],
      [old.key, undefined],
    ]);
    expect((await compactVerify(jws, createLocalJWKSet(jwks))).protectedHeader.kid).toBe(old.key);
  });

  test('revokes all that a key signed, whatever date a thief gives, and for good', async () => {
    const keyring = openKeyring(await storage());
    const { key } = await keyring.signer();
    await keyring.revoke(key);
    await keyring.add([{ key }]);
    for (const at of ['0001-01-01T00:00:00Z', AT]) expect(await trusts(keyring, key, at)).toBe(false);
    expect((await keyring.jwks()).keys.map(({ kid }) => kid)).toEqual([(await keyring.signer()).key]);
    expect((await keyring.signer()).key).not.toBe(key);
  });

  test('revokes from a date only if asked, and that grants nothing before it', async () => {
    const keyring = openKeyring(await storage());
    const [known, unknown] = [await anotherKey(), await anotherKey()];
    await keyring.add([{ key: known }]);
    for (const key of [known, unknown]) await keyring.revoke(key, AT);
    const before = '2026-01-01T00:00:00Z';
    expect([
      await trusts(keyring, known, before),
      await trusts(keyring, known),
      await trusts(keyring, unknown, before),
    ]).toEqual([true, false, false]);
  });

  test("sees another process's changes within a second, and does not read for every hop", async () => {
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => vi.useRealTimers());
    const shared = await storage();
    const operator = openKeyring(shared);
    const { key } = await operator.signer();
    const read = vi.fn(shared.read);
    const host = openKeyring({ ...shared, read });
    for (let hop = 0; hop < 100; hop++)
      expect([await trusts(host, key), (await host.signer()).key]).toEqual([true, key]);
    expect(read).toHaveBeenCalledTimes(1);
    await operator.revoke(key);
    vi.advanceTimersByTime(1001);
    expect([await trusts(host, key), (await host.signer()).key]).toEqual([false, (await operator.signer()).key]);
  });
});

test("the private key is its owner's alone, and a rotation destroys the old one", async () => {
  const home = folder();
  const keyring = openKeyring(home);
  await keyring.trust();
  expect(readdirSync(home)).toEqual([]);
  await keyring.signer();
  const path = join(home, 'keys', 'signing.json');
  const { d } = JSON.parse(readFileSync(path, 'utf8'));
  await keyring.rotate();
  expect(statSync(path).mode & 0o077).toBe(0);
  expect(readFileSync(path, 'utf8') + readFileSync(join(home, 'trust.json'), 'utf8')).not.toContain(d);
});

test('a trust list that was edited by hand is read as saved, and a misspelt field is an error', async () => {
  const [home, key] = [folder(), await anotherKey()];
  const save = (entry) =>
    writeFileSync(join(home, 'trust.json'), `\ufeff${JSON.stringify({ version: 1, keys: [entry] })}\r\n`, 'utf16le');
  save({ key });
  expect(await trusts(openKeyring(home), key)).toBe(true);
  save({ key, revokd: true });
  await expect(openKeyring(home).trust()).rejects.toThrow(/keys\[0\].*revokd/);
});

test("a JWKS revokes its publisher's keys and nobody else's", async () => {
  const [theirs, ours] = [openKeyring(folder()), openKeyring(folder())];
  const [stolen, own, friend] = [(await theirs.signer()).key, (await ours.signer()).key, await anotherKey()];
  await ours.add([{ key: friend }]);
  const take = async (jwks) =>
    ours.add(readJwks(JSON.stringify(jwks), 'https://them.example/', await ours.entries()).entries);
  await take(await theirs.jwks());
  await theirs.revoke(stolen);
  const jwks = await theirs.jwks();
  for (const key of [own, friend]) {
    jwks.keys.push({ ...jwks.keys[0], x: key });
    jwks.revocations.push({ key, revoked: true });
  }
  await take(jwks);
  const keys = [stolen, (await theirs.signer()).key, own, friend];
  expect(await Promise.all(keys.map((key) => trusts(ours, key)))).toEqual([false, true, true, true]);
});

test('keys are not taken from another machine over plain HTTP', async () => {
  await expect(fetchJwks('http://them.example/')).rejects.toThrow(/could swap the keys/);
});
