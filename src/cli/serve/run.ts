import { CitewireError, messageOf } from '../../contract/errors.js';
import { startHost } from '../../host/host.js';
import type { ErrorListener, Limits } from '../../host/options.js';
import { printable } from '../../report/printable.js';
import { loadTeam, type TeamFlags } from './agents.js';
import { defaultDatabase } from './database.js';

export interface ServeFlags extends TeamFlags {
  port: number;
  host: string;
  db?: string;
  retentionDays?: number;
  limit?: string[];
  json?: boolean;
}

const SIGNALS = ['SIGTERM', 'SIGINT'] as const;

const say = (line: string) => process.stderr.write(`${printable(line)}\n`);

const logError: ErrorListener = (error, { taskId }) => {
  const text = (error instanceof Error && error.stack) || messageOf(error);
  say(`${new Date().toISOString()} ${taskId ? `task ${taskId}: ` : ''}${text}`);
};

function limitsOf(settings: readonly string[] = []): Partial<Limits> {
  const entries = settings.map((setting) => {
    const [, name, value] = /^(\w+)=(\d+)$/.exec(setting) ?? [];
    if (!name) throw new CitewireError('invalid_option', `--limit takes a name, "=" and a whole number: ${setting}`);
    return [name, Number(value)];
  });
  return Object.fromEntries(entries);
}

/** Resolves at the first signal to stop. A second one then ends the process at once, as it does by default. */
function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => {
      for (const signal of SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of SIGNALS) process.on(signal, stop);
  });
}

export async function runServe(flags: ServeFlags): Promise<void> {
  const { port, retentionDays, db = defaultDatabase() } = flags;
  const limits = limitsOf(flags.limit);
  const team = await loadTeam(flags);
  try {
    const options = { agents: team.agents, db, port, host: flags.host, limits, retentionDays, onError: logError };
    const host = await startHost(options).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'EADDRINUSE') throw error;
      throw new CitewireError('invalid_option', `Port ${port} is in use. Choose another with --port.`);
    });
    team.connect?.(host);
    const stopped = stopRequested();
    // One executor's stray promise must not take every other task down with the process.
    process.on('unhandledRejection', (error) => logError(error, {}));

    const agents = host.agents.map((name) => ({ name, url: host.agentUrl(name) }));
    const lines = [`Listening on ${host.url}`, ...agents.map(({ name, url }) => `  ${name}  ${url}`), `Tasks: ${db}`];
    process.stdout.write(`${flags.json ? JSON.stringify({ url: host.url, agents, db }) : lines.join('\n')}\n`);

    await stopped;
    if (host.load.tasks > 0) say(`Waiting for ${host.load.tasks} running task(s). Signal again to stop at once.`);
    await host.close();
  } finally {
    await team.close?.();
  }
  // An agent's own timers or connections would keep the process alive.
  process.exit();
}
