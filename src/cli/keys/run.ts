import * as z from 'zod';
import type { ManagedKeyring } from '../../api/keyring.js';
import { CitewireError } from '../../contract/errors.js';
import { grantsTrust } from '../../custody/trust.js';
import { printable } from '../../report/printable.js';
import { printJson } from '../io.js';
import { describeKey } from './describe.js';
import { namedKeys } from './named-keys.js';
import { withKeyring } from './with-keyring.js';

interface Flags {
  db?: string;
  json?: boolean;
  name?: string;
  from?: string;
  until?: string;
  since?: string;
}

const timeSchema = z.union([z.iso.date(), z.iso.datetime({ offset: true })]);

function timeOf(flag: string, value: string | undefined): string | undefined {
  if (value === undefined) return undefined;
  if (timeSchema.safeParse(value).success) return new Date(value).toISOString();
  throw new CitewireError('invalid_option', `${flag} must be like 2026-11-01 or 2026-11-01T08:00:00Z, not "${value}".`);
}

async function printEntries(keyring: ManagedKeyring, { json }: Flags, only?: string[]): Promise<void> {
  const all = await keyring.entries();
  const entries = all.filter(({ key }) => only?.includes(key) ?? true);
  if (json) return printJson({ keys: entries });
  for (const key of new Set(entries.map(({ key }) => key))) {
    const about = entries.filter((entry) => entry.key === key);
    process.stdout.write(`${key}  ${printable(describeKey(about, key !== all[0]?.key))}\n`);
  }
}

async function showKey(keyring: ManagedKeyring, { json }: Flags): Promise<void> {
  if (json) printJson(await keyring.jwks());
  else process.stdout.write(`${(await keyring.signer()).key}\n`);
}

async function listKeys(keyring: ManagedKeyring, flags: Flags): Promise<void> {
  await keyring.signer();
  await printEntries(keyring, flags);
}

async function rotateKey(keyring: ManagedKeyring, flags: Flags): Promise<void> {
  await keyring.rotate();
  await showKey(keyring, flags);
  process.stderr.write('Those who trust this installation must now trust the new key too.\n');
}

async function trustKey(keyring: ManagedKeyring, flags: Flags, typed: string): Promise<void> {
  const given = {
    name: flags.name,
    valid_from: timeOf('--from', flags.from),
    valid_until: timeOf('--until', flags.until),
  };
  const { entries: named, unheeded } = await namedKeys(typed, await keyring.entries());
  await keyring.add(named.map((entry) => (grantsTrust(entry) ? { ...entry, ...given } : entry)));
  const keys = named.map(({ key }) => key);
  await printEntries(keyring, flags, keys);
  if (keys.length === 0) process.stderr.write('Its keys are all listed already, and were left as they are.\n');
  const listed = await keyring.entries();
  const revoked = listed.filter(({ revoked }) => revoked).map(({ key }) => key);
  for (const { key, revoked_at } of unheeded) {
    if (revoked.includes(key) || !listed.some((entry) => entry.key === key && grantsTrust(entry))) continue;
    const command = `citewire keys revoke ${key}${revoked_at ? ` --since ${revoked_at}` : ''}`;
    process.stderr.write(
      `${typed} revokes a key that you took from elsewhere, and so still trust. If it speaks for that key, run:\n  ${command}\n`,
    );
    process.exitCode = 1;
  }
  if (keys.length > 0 && keys.every((key) => revoked.includes(key))) process.exitCode = 1;
}

async function revokeKey(keyring: ManagedKeyring, flags: Flags, typed: string): Promise<void> {
  const key = typed.trim();
  const listed = await keyring.entries();
  await keyring.revoke(key, timeOf('--since', flags.since));
  await printEntries(keyring, flags, [key]);
  // A mistyped key would otherwise look revoked while the real one stays trusted.
  if (!listed.some((entry) => entry.key === key))
    process.stderr.write('That key was not on the list. Check its spelling.\n');
  if (listed[0]?.own && listed[0].key === key) {
    process.stderr.write(`This installation now signs with ${(await keyring.signer()).key}\n`);
  }
}

const ACTIONS = { show: showKey, list: listKeys, rotate: rotateKey, trust: trustKey, revoke: revokeKey };

export function runKeys(action: string, [typed = '']: string[], flags: Flags): Promise<void> {
  return withKeyring(flags.db, (keyring) => ACTIONS[action as keyof typeof ACTIONS](keyring, flags, typed));
}
