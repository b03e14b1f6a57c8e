import { audit } from '../../api/records/audit.js';
import { CitewireError } from '../../contract/errors.js';
import { type Bundle, checkIsBundle, parseBundle } from '../../custody/bundle.js';
import type { TrustEntry } from '../../custody/trust.js';
import { printable } from '../../report/printable.js';
import type { Audit } from '../../verify/audit.js';
import { printJson } from '../io.js';
import { describeKey } from '../keys/describe.js';
import { namedKeys } from '../keys/named-keys.js';
import { withKeyring } from '../keys/with-keyring.js';
import { readInput } from '../read-input.js';
import { conclude, printReport } from '../results.js';

interface AuditFlags {
  trust?: string[];
  db?: string;
  json?: boolean;
  report?: string;
  quiet?: boolean;
}

const MOST_PROBLEMS = 20;

/** What a file says is a bundle. Only an audit tells whether it has the form of one. */
export async function readBundle(file: string): Promise<Bundle> {
  const text = await readInput(file);
  try {
    const bundle = parseBundle(text);
    checkIsBundle(bundle);
    return bundle as unknown as Bundle;
  } catch (cause) {
    if (!(cause instanceof CitewireError)) throw cause;
    throw new CitewireError(cause.code, `Cannot read ${file}. ${cause.message}`, { cause });
  }
}

function integrityOf({ intact, problems, tombstones }: Audit): string[] {
  const failures = problems.map(
    ({ claim, message }) => `  ${claim === undefined ? '' : `Claim ${claim + 1}: `}${message}`,
  );
  return [
    intact ? 'Intact: nothing was changed since it was signed.' : 'NOT INTACT:',
    ...failures.slice(0, MOST_PROBLEMS),
    ...(failures.length > MOST_PROBLEMS ? [`  And ${failures.length - MOST_PROBLEMS} more: see --json.`] : []),
    ...tombstones.map(
      ({ signed_at, reason }) => `Content was erased on ${signed_at.slice(0, 10)}${reason ? `: ${reason}` : '.'}`,
    ),
  ];
}

function trustIn({ trusted, signers }: Audit, entries: readonly TrustEntry[]): string[] {
  const about = (key: string) => entries.filter((entry) => entry.key === key);
  // Adding a key is no remedy for one that was revoked, or that signed outside its dates.
  const isUnknown = signers.some(({ key }) => about(key).length === 0);
  const advice = isUnknown ? ': confirm each unknown key with its owner, and then add --trust KEY.' : '.';
  return [
    trusted ? 'Trusted: you trust every signer.' : `NOT TRUSTED${advice}`,
    ...signers.flatMap(({ key, trusted, signed }) => [
      `  ${key}  ${trusted ? 'trusted    ' : 'not trusted'}  ${signed.join(', ')}`,
      ...(trusted || about(key).length === 0 ? [] : [`    It is listed as ${describeKey(about(key))}.`]),
    ]),
  ];
}

export async function runAudit(file: string, flags: AuditFlags): Promise<void> {
  const named = await Promise.all((flags.trust ?? []).map((typed) => namedKeys(typed, [])));
  // Nothing is stored, so every revocation is heeded, whoever's key it names.
  const trust = named.flatMap(({ entries, unheeded }) => [...entries, ...unheeded]);
  const bundle = await readBundle(file);
  const listed = await withKeyring(flags.db, (keyring) => keyring.entries());
  const result = await audit(bundle, { trust, keyring: { entries: async () => listed } });
  const { intact, trusted, report, problems } = result;
  if (flags.json) printJson(result);
  else {
    await printReport(report, { onlyProblems: flags.quiet });
    process.stdout.write(
      `\n${[...integrityOf(result), ...trustIn(result, [...listed, ...trust])].map(printable).join('\n')}\n`,
    );
  }
  const parts = problems[0]?.code === 'malformed' ? undefined : bundle;
  const captures = parts?.captures.map(({ capture, text = '' }) => ({ ...capture, text }));
  const title = `Audit of ${file}: ${intact ? 'intact' : 'not intact'}, ${trusted ? 'trusted' : 'not trusted'}`;
  await conclude({ report, answer: parts?.answer ?? undefined, captures, title }, { report: flags.report });
  process.exitCode = intact && trusted ? 0 : 1;
}
