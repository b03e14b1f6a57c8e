import { card, executor } from '../host/agent.js';

// One host with every binding, in a process of its own, started by main.ts.

const { mqttBinding, pushNotifications, startHost, webSocketBinding } = await import('#dist/host/index.js');
const [db = '', broker] = process.argv.slice(2);
const features = [
  webSocketBinding(),
  pushNotifications({ secrets: ['the secret of a benchmark and no more'], allowLoopback: true }),
  ...(broker ? [mqttBinding({ url: broker, org: 'bench', unit: 'bench' })] : []),
];
const { url } = await startHost({ agents: [{ card, executor }], db, port: 0, features, onError: console.error });
process.on('disconnect', () => process.exit());
process.on('message', () => {
  const { user, system } = process.cpuUsage();
  process.send?.((user + system) / 1000);
});
process.send?.(url);
