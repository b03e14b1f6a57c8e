import { POSTGRES_BIN, startPostgres } from './postgres/server.js';

/** Tests that need more than Node, by the variable that turns them on. The scripts in .ci/steps set them. */
const OPTIONAL = {
  CITEWIRE_TEST_POSTGRES_BIN: 'PostgreSQL',
  CITEWIRE_TEST_MOSQUITTO: 'an MQTT broker',
  CHROMIUM: 'a browser',
  CITEWIRE_PYTHON: 'Python',
};

export default async function setup() {
  const postgres = POSTGRES_BIN ? await startPostgres() : undefined;
  if (postgres) process.env.CITEWIRE_TEST_POSTGRES = postgres.url;
  return async () => {
    await postgres?.remove();
    const skipped = Object.entries(OPTIONAL).flatMap(([name, what]) => (process.env[name] ? [] : `${what} (${name})`));
    if (skipped.length > 0) process.stdout.write(`Skipped the tests that need ${skipped.join(', ')}.\n`);
  };
}
