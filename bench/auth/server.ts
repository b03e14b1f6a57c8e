import { startHost } from '#dist/host/index.js';
import { card, executor } from '../host/agent.js';

// One host in a process of its own. It answers each message with the CPU time that it has used, in microseconds.

const [db = '', auth] = process.argv.slice(2);
const { url } = await startHost({
  agents: [{ card, executor }],
  db,
  port: 0,
  auth: auth ? JSON.parse(auth) : undefined,
});
process.on('disconnect', () => process.exit());
process.on('message', () => process.send?.(process.cpuUsage().user + process.cpuUsage().system));
process.send?.(url);
