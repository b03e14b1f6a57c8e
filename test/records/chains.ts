import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { createVerifier } from '../../src/api/index.js';
import { envelope, keyringIn, NOW, portEnvelope, SOURCES } from '../mill.js';

export const trusted = new Set();
export const trust = (key) => trusted.has(key);

/** An agent with a key of its own, that can read only the sources it is given. */
export async function agent(name, { taskId, ...options } = {}) {
  const keyring = options.keyring ?? (await keyringIn(trusted));
  const verifier = await createVerifier({ offline: true, judge: 'none', keyring, ...options });
  return Object.assign(await verifier.hop({ agent: name, now: NOW, taskId }), { signer: await keyring.signer() });
}

export async function research(envelopes = [envelope({ confidence: 0.5 }), portEnvelope()], options = {}) {
  const hop = await agent('researcher', { sources: SOURCES, ...options });
  for (const each of envelopes) hop.add(each);
  return hop.send({ text: 'Write it up.' });
}

export async function relay(name, parcel) {
  const hop = await agent(name);
  await hop.receive(parcel);
  return hop.send({ text: 'Next.' });
}

export async function write(parcels, options = {}) {
  const hop = await agent('writer', options);
  for (const parcel of [parcels].flat()) await hop.receive(parcel);
  const emission = await hop.answer({ text: hop.envelopes.map(({ claim }) => claim).join('\n\n') });
  return { emission, signer: hop.signer };
}

const root = mkdtempSync(join(tmpdir(), 'citewire-records-'));
afterAll(() => rmSync(root, { recursive: true }));
export const folder = () => mkdtempSync(join(root, 'each-'));
