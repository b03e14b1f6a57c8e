import { z } from 'zod';
import type { Agent } from '../agents.js';
import { authSettings, protectedUrl, tenantName } from '../auth/settings.js';
import { isLoopback } from '../loopback.js';
import { DEFAULT_LIMITS, type HostOptions, type Limits } from '../options.js';

const pem = z.string().min(1);

export const tlsSettings = z.union(
  [z.literal('proxy'), z.strictObject({ cert: pem, key: pem })],
  'expected { cert, key }, or "proxy"',
);

export const publicUrlSetting = protectedUrl
  .refine((url) => !/[?#]/.test(url), 'expected no query or fragment')
  .transform((url) => new URL(url).href.replace(/\/+$/, ''));

const security = z.object({
  auth: authSettings.optional(),
  tls: tlsSettings.optional(),
  publicUrl: publicUrlSetting.optional(),
  tenants: z.array(tenantName).default([]),
});

export interface Settings extends z.output<typeof security> {
  host: string;
  limits: Limits;
}

/** Says where each fault is, and repeats no value, since some are secrets. */
export function describeIssues({ issues }: z.ZodError): string {
  return issues
    .map(({ path, message }) => (path.length ? `${z.core.toDotPath(path)}: ${message}` : message))
    .join('; ');
}

function checkLimits(limits: Partial<Limits>): Limits {
  const given = Object.entries(limits).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!Object.hasOwn(DEFAULT_LIMITS, name)) throw new RangeError(`There is no limit named ${name}.`);
    const least = name === 'drainMs' ? 0 : 1;
    if (!Number.isInteger(value) || value < least || value >= 2 ** 31) {
      throw new RangeError(`limits.${name} must be a whole number from ${least} to ${2 ** 31 - 1}.`);
    }
  }
  return { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
}

/** A host that others can reach must know who they are, and keep their credentials from being read on the way. */
function checkExposure({ host, auth, tls, publicUrl }: Settings): void {
  const isWildcard = host === '' || /^[0.:]+$/.test(host);
  const isPublished = publicUrl !== undefined && !isLoopback(new URL(publicUrl).hostname);
  if (isLoopback(host) && !isPublished && tls !== 'proxy') return;
  const missing = [
    !auth && '`auth` (`citewire serve key NAME` makes an API key)',
    !tls && '`tls`, to { cert, key }, or to "proxy" if a proxy in front ends TLS',
    !publicUrl && (isWildcard || tls === 'proxy') && '`publicUrl`, the address that callers use',
  ].filter(Boolean);
  if (missing.length === 0) return;
  const what = isLoopback(host) ? `serve ${publicUrl ?? 'through a proxy'}` : `listen on ${host || 'every address'}`;
  throw new RangeError(
    `Will not ${what}: beyond loopback, a host needs authentication and TLS. Set ${missing.join('; and ')}.`,
  );
}

function checkAuth({ auth, tls, tenants }: Settings): void {
  if (auth?.mtls && typeof tls !== 'object') {
    throw new RangeError('auth.mtls needs tls: { cert, key }, since only the host that ends TLS sees a certificate.');
  }
  for (const { tenant } of [...(auth?.apiKeys ?? []), ...(auth?.jwt ?? []), ...(auth?.mtls?.clients ?? [])]) {
    if (tenant && tenant !== '*' && !tenants.includes(tenant)) {
      throw new RangeError(`auth names the tenant "${tenant}", which is not in tenants.`);
    }
  }
}

/** Checks all of a host's options that can be checked without its agents, before anything is opened or bound. */
export function checkSettings(options: Omit<HostOptions, 'agents' | 'db' | 'port'>): Settings {
  const { host = '127.0.0.1', limits = {}, retentionDays } = options;
  const parsed = security.safeParse(options);
  if (!parsed.success) throw new TypeError(`The host's settings are not valid. ${describeIssues(parsed.error)}.`);
  if (retentionDays !== undefined && !(retentionDays > 0)) throw new RangeError('retentionDays must be above 0.');
  const settings = { ...parsed.data, host: host.replace(/^\[|\]$/g, ''), limits: checkLimits(limits) };
  checkExposure(settings);
  checkAuth(settings);
  return settings;
}

/** A mistyped skill would leave the real one open, and an extended card without authentication would be public. */
export function checkAgentsAgainst({ auth }: Settings, agents: readonly Agent[]): void {
  const unknown = Object.keys(auth?.scopes.skills ?? {}).find(
    (id) => !agents.some(({ skills }) => skills.includes(id)),
  );
  if (unknown !== undefined) throw new RangeError(`auth.scopes.skills names "${unknown}", which is no agent's skill.`);
  const extended = agents.find(({ extendedCard }) => extendedCard);
  if (extended && !auth) throw new RangeError(`The agent "${extended.name}" has an extended card, which needs auth.`);
}
