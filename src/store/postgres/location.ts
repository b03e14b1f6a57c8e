import { CitewireError } from '../../contract/errors.js';

export const isPostgresUrl = (location: string): boolean => /^postgres(?:ql)?:\/\//i.test(location);

/** A database's location as it may be shown: a URL without its password or parameters. */
export function describeDatabase(location: string): string {
  if (!/^[a-z][a-z\d+]+:\/\//i.test(location)) return location;
  const url = URL.parse(location);
  return url ? `${url.protocol}//${url.host}${url.pathname}` : 'at the URL given';
}

export interface PostgresSettings {
  /** The URL without the parameters that are citewire's own. */
  connectionString: string;
  schema: string;
  /** How long a host may be silent before the others take its tasks. */
  leaseMs: number;
  poolSize: number;
}

function whole(name: string, text: string, least: number, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new CitewireError('invalid_option', `${name} in the URL must be a whole number from ${least} to ${most}.`);
}

export function postgresSettings(location: string): PostgresSettings {
  const url = URL.parse(location);
  if (!url)
    throw new CitewireError(
      'invalid_option',
      'The URL is not valid. Percent-encode any special character in its password.',
    );
  const take = (name: string, fallback: string) => {
    const value = url.searchParams.get(name) ?? fallback;
    if (url.searchParams.has(name)) url.searchParams.delete(name);
    return value;
  };
  const schema = take('schema', 'citewire');
  if (!/^[a-z_][a-z\d_]{0,49}$/.test(schema)) {
    throw new CitewireError(
      'invalid_option',
      'schema in the URL must be up to 50 lower-case letters, digits and underscores.',
    );
  }
  const leaseMs = whole('lease_ms', take('lease_ms', '15000'), 500, 3_600_000);
  const poolSize = whole('pool_size', take('pool_size', '10'), 2, 1000);
  return { connectionString: url.href, schema, leaseMs, poolSize };
}
