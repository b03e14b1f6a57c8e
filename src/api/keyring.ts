import { CitewireError } from '../contract/errors.js';
import { createSigner, generatePrivateKey, type PrivateKey, type Signer, type Trust } from '../custody/signature.js';
import { grantsTrust, type TrustEntry, trustEntrySchema, trustOf } from '../custody/trust.js';
import { type Jwks, jwksOf } from './records/jwks.js';
import { type KeyState, type KeyStorage, keyFiles } from './records/key-files.js';
import { stateFolder } from './state-folder.js';

/** An installation's signing key, and the keys that its operator trusts. */
export interface Keyring {
  /** The current key, made on first use. */
  signer(): Promise<Signer>;
  trust(): Promise<Trust>;
}

/** A keyring that can be changed. */
export interface ManagedKeyring extends Keyring {
  /** The trust list, with the current key first if there is one. */
  entries(): Promise<TrustEntry[]>;
  /** Signs with a new key from now on, and returns it. The old one's private half is destroyed, and its receipts hold. */
  rotate(): Promise<string>;
  /** Trusts keys, in place of any earlier dates for them. A revocation is never lifted. */
  add(entries: TrustEntry[]): Promise<void>;
  /** Distrusts all that a key ever signed, or what it dates from `since` on. The current key is rotated too. */
  revoke(key: string, since?: string): Promise<void>;
  /** This installation's public keys, past and present. */
  jwks(): Promise<Jwks>;
}

/** How long a running process may go on without seeing another's change. */
const REFRESH_MS = 1000;

async function newKey(): Promise<PrivateKey> {
  const key = await generatePrivateKey();
  // On a command line, an id that starts with a dash would be taken for an option.
  return key.x.startsWith('-') ? newKey() : key;
}

async function rotated({ signing, entries }: KeyState): Promise<KeyState> {
  // The old key gets no end date: a task in progress still signs with it.
  return { signing: await newKey(), entries: signing ? [...entries, { key: signing.x, own: true }] : entries };
}

function checked(entry: TrustEntry): TrustEntry {
  const { data, error } = trustEntrySchema.safeParse(entry);
  if (!data) {
    const [field] = error.issues[0]?.path ?? [];
    const fault = field === 'key' ? 'A key is 43 characters of base64url.' : `Its ${String(field ?? 'form')} is wrong.`;
    throw new CitewireError('invalid_input', `Cannot list the key ${entry.key}. ${fault}`);
  }
  if (Date.parse(data.valid_until ?? '') <= Date.parse(data.valid_from ?? '')) {
    throw new CitewireError('invalid_input', `The trust in ${entry.key} would end before it begins.`);
  }
  return data;
}

/** The keyring in a state folder, or in other storage. It looks for changes at most once a second. */
export function openKeyring(place: string | KeyStorage = stateFolder()): ManagedKeyring {
  const storage = typeof place === 'string' ? keyFiles(place) : place;
  const viewOf = ({ signing, entries: listed }: KeyState) => {
    const entries = signing ? [{ key: signing.x, own: true }, ...listed] : listed;
    return { signing, entries, trust: Object.assign(trustOf(entries), { latest: trust }) };
  };
  const trust = async (): Promise<Trust> => (await current()).trust;
  let view: Promise<ReturnType<typeof viewOf>> | undefined;
  let readAt = 0;
  let signer: Signer | undefined;

  const current = () => {
    if (!view || performance.now() - readAt > REFRESH_MS) {
      readAt = performance.now();
      view = storage.read().then(viewOf);
    }
    return view;
  };
  const update = async (change: (state: KeyState) => Promise<KeyState>) => {
    const { signing } = await storage.update(change);
    view = undefined;
    return signing as PrivateKey;
  };
  const signingKey = async () =>
    (await current()).signing ?? update(async (state) => (state.signing ? state : rotated(state)));

  return {
    async signer() {
      const key = await signingKey();
      if (signer?.key !== key.x) signer = await createSigner(key);
      return signer;
    },
    trust,
    entries: async () => (await current()).entries,
    rotate: async () => (await update(rotated)).x,
    async add(given) {
      const added = given.map(checked);
      const keys = new Set(added.filter(grantsTrust).map(({ key }) => key));
      const stays = (entry: TrustEntry) => entry.own || !grantsTrust(entry) || !keys.has(entry.key);
      await update(async (state) => ({ ...state, entries: [...state.entries.filter(stays), ...added] }));
    },
    async revoke(key, since) {
      const entry = checked(since === undefined ? { key, revoked: true } : { key, revoked_at: since });
      await update(async (before) => {
        const state = before.signing?.x === key ? await rotated(before) : before;
        return { ...state, entries: [...state.entries, entry] };
      });
    },
    async jwks() {
      await signingKey();
      return jwksOf((await current()).entries);
    },
  };
}
