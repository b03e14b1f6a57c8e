import { audit } from '../../api/records/audit.js';
import { CitewireError } from '../../contract/errors.js';
import { type Bundle, checkIsBundle, parseBundle } from '../../custody/bundle.js';
import { printable } from '../../report/printable.js';
import type { Audit } from '../../verify/audit.js';
import { printJson } from '../io.js';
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

function linesOf({ intact, trusted, problems, signers, tombstones }: Audit): string[] {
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
    trusted
      ? 'Trusted: you trust every signer.'
      : 'NOT TRUSTED: confirm each key with its owner, and then add --trust KEY.',
    ...signers.map(
      ({ key, trusted, signed }) => `  ${key}  ${trusted ? 'trusted    ' : 'not trusted'}  ${signed.join(', ')}`,
    ),
  ];
}

export async function runAudit(file: string, flags: AuditFlags): Promise<void> {
  const trust = (await Promise.all((flags.trust ?? []).map((typed) => namedKeys(typed, [])))).flat();
  const bundle = await readBundle(file);
  const result = await withKeyring(flags.db, (keyring) => audit(bundle, { trust, keyring }));
  const { intact, trusted, report, problems } = result;
  if (flags.json) printJson(result);
  else {
    await printReport(report, { onlyProblems: flags.quiet });
    process.stdout.write(`\n${linesOf(result).map(printable).join('\n')}\n`);
  }
  const parts = problems[0]?.code === 'malformed' ? undefined : bundle;
  const captures = parts?.captures.map(({ capture, text = '' }) => ({ ...capture, text }));
  const title = `Audit of ${file}: ${intact ? 'intact' : 'not intact'}, ${trusted ? 'trusted' : 'not trusted'}`;
  await conclude({ report, answer: parts?.answer ?? undefined, captures, title }, { report: flags.report });
  process.exitCode = intact && trusted ? 0 : 1;
}
