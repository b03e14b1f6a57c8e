import pg from 'pg';
import type { Sql } from '../database.js';
import { applicationName, connectionConfig, run } from './connections.js';
import type { PostgresSettings } from './location.js';

const RENEWALS_IN_A_LEASE = 5;
const RECONNECT_MS = 250;
/** A notification's payload must stay under 8,000 bytes. */
const IDS_IN_A_NOTICE = 150;

/**
 * A host's standing connection. It renews the host's lease, and hears of the other hosts' commits. It has no part in
 * the pool, so a busy host is never taken for a dead one.
 */
export class Session {
  listener: (taskIds?: readonly string[]) => void = () => {};
  #client: pg.Client | undefined;
  #timer: NodeJS.Timeout | undefined;
  #renewing: Promise<void> | undefined;
  #renewedAt = performance.now();
  /** Until then no other host is judged dead: whatever cut this one off may have cut it off too. */
  #waryUntil = 0;
  #closed = false;

  constructor(
    private readonly settings: PostgresSettings,
    private readonly writer: string,
    private readonly sql: Sql,
  ) {}

  async open(): Promise<void> {
    await this.#renew();
    await this.sql.query(`DELETE FROM ${this.#hosts} WHERE expires_at < now() - interval '1 day'`);
    this.#schedule();
  }

  /** Statements that tell the other hosts, on commit, that these tasks changed. */
  notices(taskIds: readonly string[]): string {
    let statements = '';
    for (let at = 0; at < taskIds.length; at += IDS_IN_A_NOTICE) {
      const payload = [this.writer, ...taskIds.slice(at, at + IDS_IN_A_NOTICE)].join(' ');
      statements += `NOTIFY ${this.settings.schema}, ${pg.escapeLiteral(payload)};`;
    }
    return statements;
  }

  async isAlive(writer: string): Promise<boolean> {
    // Only the server's clock counts, and a server that has just started has given nobody time to renew.
    const [lease] = await this.sql.query<{ alive: boolean }>(
      `SELECT greatest(expires_at, pg_postmaster_start_time() + ? * interval '1 ms') > now() AS alive
       FROM ${this.#hosts} WHERE writer = ?`,
      [this.settings.leaseMs, writer],
    );
    if (!lease) return false;
    if (lease.alive || this.#wasCutOff() || performance.now() < this.#waryUntil) return true;
    // A frozen host may hold locks in the middle of a transaction, and would hold up the one that takes its tasks.
    await this.sql.query(
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
       WHERE application_name = ? AND usename = current_user AND xact_start IS NOT NULL`,
      [applicationName(writer)],
    );
    return false;
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#renewing;
    // With its lease gone, the host's tasks are taken over at once. If this fails, the lease runs out instead.
    const client = this.#client;
    if (client) await run(client, `DELETE FROM ${this.#hosts} WHERE writer = ?`, [this.writer]).catch(() => {});
    await client?.end();
  }

  get #hosts(): string {
    return `${this.settings.schema}.hosts`;
  }

  #wasCutOff(): boolean {
    return performance.now() - this.#renewedAt > this.settings.leaseMs / 2;
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    if (this.#closed) return;
    const renew = () => {
      this.#renewing ??= this.#renew()
        .catch(() => this.#drop(this.#client))
        .finally(() => {
          this.#renewing = undefined;
          this.#schedule();
        });
    };
    this.#timer = setTimeout(renew, this.#client ? this.settings.leaseMs / RENEWALS_IN_A_LEASE : RECONNECT_MS).unref();
  }

  async #renew(): Promise<void> {
    const { leaseMs } = this.settings;
    await run(
      this.#client ?? (await this.#connect()),
      `INSERT INTO ${this.#hosts} (writer, expires_at) VALUES (?, now() + ? * interval '1 ms')
       ON CONFLICT (writer) DO UPDATE SET expires_at = excluded.expires_at`,
      [this.writer, leaseMs],
    );
    if (this.#wasCutOff()) this.#waryUntil = performance.now() + leaseMs / 2;
    this.#renewedAt = performance.now();
  }

  async #connect(): Promise<pg.Client> {
    const client = new pg.Client({
      ...connectionConfig(this.settings, this.writer),
      query_timeout: Math.max(this.settings.leaseMs, 5000),
    });
    this.#client = client;
    client.on('error', () => {
      this.#drop(client);
      this.#schedule();
    });
    client.on('notification', ({ payload = '' }) => {
      const [writer, ...taskIds] = payload.split(' ');
      if (writer !== this.writer) this.listener(taskIds);
    });
    await client.connect();
    await client.query(`LISTEN ${this.settings.schema}`);
    // Whatever was committed while nobody listened here went unheard.
    this.listener();
    return client;
  }

  #drop(client: pg.Client | undefined): void {
    if (this.#client === client) this.#client = undefined;
    client?.end().catch(() => {});
  }
}
