import { handOff } from './agent.js';
import { BINDINGS, type Binding, load } from './load.js';
import { median, type RunningServer, SIDES, type Side, startServer } from './servers.js';

const ROUNDS = 5;
const WARM_UP = { tasks: 10_000, ms: 10_000 };

async function round(server: RunningServer, binding: Binding, seconds: number) {
  const before = await server.usage();
  const start = performance.now();
  const tasks = await load(server, binding, handOff, () => performance.now() - start < seconds * 1000);
  const perSecond = tasks / ((performance.now() - start) / 1000);
  return { perSecond, cpuMs: ((await server.usage()).cpuMs - before.cpuMs) / tasks };
}

/** Tasks a second on each binding: the median of five rounds in which the servers take turns. */
export async function measureThroughput(
  seconds = 2,
  only?: string,
  sides: readonly Side[] = SIDES,
  db?: (side: Side) => Promise<string>,
): Promise<void> {
  console.log(`Requests of ${JSON.stringify(handOff(crypto.randomUUID())).length} bytes, 32 connections`);
  const rows = [];
  for (const binding of BINDINGS.filter((name) => name === (only ?? name))) {
    const servers = await Promise.all(sides.map(async (side) => startServer(side, await db?.(side))));
    for (const server of servers) {
      const start = performance.now();
      await load(server, binding, handOff, (sent) => sent < WARM_UP.tasks && performance.now() - start < WARM_UP.ms);
    }
    const results = servers.map((): Awaited<ReturnType<typeof round>>[] => []);
    for (let n = 0; n < ROUNDS; n++) {
      for (const [index, server] of servers.entries()) results[index]?.push(await round(server, binding, seconds));
    }
    await Promise.all(servers.map((server) => server.stop()));
    const rates = results.map((rounds) => median(rounds.map(({ perSecond }) => perSecond)));
    for (const [index, rate] of rates.entries()) {
      rows.push({
        binding,
        server: sides[index],
        'tasks a second': Math.round(rate),
        'citewire is, times': Number(((rates[0] ?? 0) / rate).toFixed(1)),
        'CPU ms a task': Number(median(results[index]?.map(({ cpuMs }) => cpuMs) ?? []).toFixed(2)),
      });
    }
  }
  console.table(rows);
}
