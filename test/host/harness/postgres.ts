import { randomUUID } from 'node:crypto';

/** A server that the tests may fill with schemas of their own. Without it they run on SQLite alone. */
export const POSTGRES_URL = process.env.CITEWIRE_TEST_POSTGRES;

export function newPostgres(server = POSTGRES_URL, leaseMs = 3000) {
  const url = new URL(server);
  url.searchParams.set('schema', `test_${randomUUID().replaceAll('-', '')}`);
  url.searchParams.set('lease_ms', String(leaseMs));
  return url.href;
}

export const postgres = {
  name: 'PostgreSQL',
  create: async () => newPostgres(),
  failWrites: (sql, failing) =>
    sql.query(
      failing
        ? `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no space on /secret/disk''; END';
           CREATE TRIGGER full_disk BEFORE INSERT ON events FOR EACH ROW EXECUTE FUNCTION refuse()`
        : 'DROP FUNCTION refuse CASCADE',
    ),
};
