import { Console } from 'node:console';
import { defaultDatabase } from '../../api/state-folder.js';
import { CitewireError, messageOf } from '../../contract/errors.js';
import { checkSettings } from '../../host/config/settings.js';
import { type Host, startHost } from '../../host/host.js';
import type { ErrorListener, Limits } from '../../host/options.js';
import { printable } from '../../report/printable.js';
import { describeDatabase } from '../../store/index.js';
import { type Team, type TeamFlags, teamLoader } from './agents.js';
import { loadConfig, SECTIONS } from './config.js';
import { configPath } from './config-file.js';
import type { ServeContext } from './section.js';
import { registryFeatures, securityOptions } from './security.js';
import { flagsByTenant, mergeTeams } from './tenants.js';

export interface ServeFlags extends TeamFlags {
  config?: string;
  port?: number;
  host?: string;
  db?: string;
  retentionDays?: number;
  limit?: string[];
  json?: boolean;
}

const DEFAULT_PORT = 8420;
const SIGNALS = ['SIGTERM', 'SIGINT'] as const;

const say = (line: string) => process.stderr.write(`${printable(line)}\n`);

export const logError: ErrorListener = (error, { taskId }) => {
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

function announce(host: Host, db: string, hasConsole: boolean, json: boolean | undefined): void {
  const { url, address } = host;
  const agents = host.agents.map((name) => ({ name, url: host.agentUrl(name) }));
  const listening = `Listening on ${address}${url === address ? '' : `, for ${url}`}`;
  const lines = [listening, ...agents.map((agent) => `  ${agent.name}  ${agent.url}`), `Tasks: ${db}`];
  if (hasConsole) lines.push(`Console: ${url}/console/`);
  process.stdout.write(`${json ? JSON.stringify({ url, address, agents, db }) : lines.join('\n')}\n`);
}

/** Hosts agents until a signal comes. `load` is called once for each tenant, with that tenant's settings. */
export async function runServe<Flags extends ServeFlags>(
  given: Flags,
  load: (flags: Flags, hasAuth: boolean) => Promise<Team> = teamLoader(),
): Promise<void> {
  // Agents log with `console`, and standard output is for the one JSON value.
  if (given.json) Object.assign(console, new Console(process.stderr));
  const file = configPath(given.config);
  const config = await loadConfig(file);
  const tenants = flagsByTenant(config, given);
  const flags = tenants.get('') as Flags;
  const { port = DEFAULT_PORT, retentionDays, db = defaultDatabase() } = flags;
  const limits = { ...config.limits, ...limitsOf(flags.limit) };
  const settings = { ...(await securityOptions(config)), host: flags.host, limits, retentionDays };
  // Before the documents are indexed, which can take minutes.
  checkSettings(settings);
  if (file !== given.config) say(`Using ${file}.`);

  let errorLog = logError;
  const onError: ErrorListener = (error, where) => errorLog(error, where);
  const setErrorLog = (listener: ErrorListener) => {
    errorLog = listener;
  };
  const context: ServeContext = { options: flags as never, tenants, db, path: config.path, log: say, setErrorLog };
  const teams = new Map<string, Team>();
  try {
    const ofSections = await Promise.all(SECTIONS.map((each) => each.features(config, context)));
    const features = [...ofSections.flat(), ...(await registryFeatures(config))];
    for (const [tenant, own] of tenants) teams.set(tenant, await load(own, settings.auth !== undefined));
    // One executor's stray promise must not take every other task down with the process. Reruns begin as the host starts.
    process.on('unhandledRejection', (error) => onError(error, {}));
    const options = { ...settings, agents: mergeTeams(teams), features, db, port, onError };
    const host = await startHost(options).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'EADDRINUSE') throw error;
      throw new CitewireError('invalid_option', `Port ${port} is in use. Choose another with --port.`);
    });
    for (const team of teams.values()) team.connect?.(host);
    const stopped = stopRequested();
    announce(host, describeDatabase(db), 'console' in config && config.console === true, flags.json);

    await stopped;
    if (host.load.tasks > 0) say(`Waiting for ${host.load.tasks} running task(s). Signal again to stop at once.`);
    await host.close();
  } finally {
    await Promise.all([...teams.values()].map((team) => team.close?.()));
  }
  // An agent's own timers or connections would keep the process alive.
  process.exit();
}
