import { randomBytes } from 'node:crypto';
import { sha256 } from '../../custody/digest.js';
import type { HttpClient, HttpClientOptions } from '../../net/index.js';
import { MAX_SOURCE_BYTES } from '../../sources/reading.js';
import type { Database } from '../../store/index.js';
import { referencedBlob } from '../../store/records/reads.js';
import type { Owner } from '../../store/records/schema.js';
import { writeReference } from '../../store/records/writes.js';
import type { Keeper } from './keeper.js';
import { sourceDigest } from './stored.js';

export const REFERENCE_PATH = /^\/captures\/(?<token>[\w-]{43})$/;

const HOUR_MS = 3_600_000;

export interface ReferenceOptions extends Pick<HttpClientOptions, 'allowOrigins' | 'proxy'> {
  /** How long the reference to a large capture works. Default 24. */
  referenceHours?: number;
  /** Fetch no other host's references. */
  offline?: boolean;
  /** The settings for fetching of each tenant but the default one, whose are the others here. By default, public addresses only. */
  tenants?: ReadonlyMap<string, Pick<ReferenceOptions, 'allowOrigins' | 'proxy' | 'offline'>>;
}

/** Large captures, served for a time to whoever holds the secret in their address. */
export class References {
  /** Where this host is reached. Until it is set, nothing is published. */
  origin: string | undefined;
  private readonly clients = new Map<string, Promise<HttpClient>>();

  constructor(
    private readonly database: Database,
    private readonly options: ReferenceOptions,
  ) {}

  /** The `publish` and `fetchReference` options of a hop. */
  evidenceFor({ tenant, caller }: Owner, taskId: string | null = null): Keeper['evidence'] {
    const { origin, options } = this;
    const publish: Keeper['evidence']['publish'] = async ({ url, text, sha256: digest }) => {
      const token = randomBytes(32).toString('base64url');
      const expiresAt = Math.floor(Date.now() + (options.referenceHours ?? 24) * HOUR_MS);
      const reference = {
        token: sha256(token),
        tenant,
        caller,
        digest,
        text,
        taskId,
        source: sourceDigest(url),
        expiresAt,
      };
      await this.database.transaction((sql) => writeReference(sql, reference));
      return { url: `${origin}/captures/${token}`, expires_at: new Date(expiresAt).toISOString() };
    };
    return { ...(origin && { publish }), fetchReference: (url, signal) => this.fetch(tenant, url, signal) };
  }

  /** Undefined for a token that is unknown or has expired. */
  async read(token: string): Promise<string | undefined> {
    const json = await referencedBlob(this.database, sha256(token), Date.now());
    return json && JSON.parse(json);
  }

  async close(): Promise<void> {
    for (const client of this.clients.values()) await (await client).close();
  }

  private async fetch(tenant: string, url: string, signal?: AbortSignal): Promise<string> {
    const token = REFERENCE_PATH.exec(new URL(url).pathname)?.groups?.token;
    const own = token && (await this.read(token));
    if (own) return own;
    const { options } = this;
    const { offline, allowOrigins, proxy } = tenant
      ? (options.tenants?.get(tenant) ?? { ...options, allowOrigins: [] })
      : options;
    if (offline) throw new Error('Fetching is off.');
    // The address came in a message, so the client refuses a private one that the operator did not allow.
    const client =
      this.clients.get(tenant) ??
      import('../../net/index.js').then(({ createHttpClient }) =>
        createHttpClient({ allowOrigins, proxy, maxBytes: MAX_SOURCE_BYTES }),
      );
    this.clients.set(tenant, client);
    const { status, body } = await (await client).request(url, { signal });
    if (status !== 200) throw new Error(`The server answered HTTP ${status}.`);
    return body.toString();
  }
}
