import { startPostgres } from '../../test/postgres/server.js';
import { measureThroughput } from '../host/throughput.js';
import { measureCost } from './cost.js';
import { measureLatency } from './latency.js';

const [bin] = process.argv.slice(2);
if (bin) {
  const { url, remove } = await startPostgres(bin);
  try {
    await measureThroughput(2, undefined, ['citewire', 'SDK on PostgreSQL'], async () => url);
    await measureLatency(url);
    await measureCost(url);
  } finally {
    await remove();
  }
} else {
  console.error("Usage: npm run bench -- postgres FOLDER, where FOLDER holds PostgreSQL's initdb and pg_ctl");
  process.exitCode = 2;
}
