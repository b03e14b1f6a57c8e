import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { A2AError } from '@a2a-js/sdk/errors';
import { recordsOf } from '../api/records/hosting.js';
import { CitewireError } from '../contract/errors.js';
import type { Exchange } from '../host/bindings/exchange.js';
import { sendRestError } from '../host/bindings/rest.js';
import type { HostParts, Visit } from '../host/feature.js';
import { invalidField, Refusal } from '../host/protocol/errors.js';
import type { ConsoleOptions } from './index.js';
import { Reader } from './reader.js';
import { ICON, SHELL } from './shell.js';
import { CONSOLE_STYLE } from './style.js';
import { agentsView } from './views/agents.js';
import { askView, verifyView } from './views/forms.js';
import { sourcesView } from './views/sources.js';
import { taskView } from './views/task.js';
import { tasksView } from './views/tasks.js';

const VIEWS = new Map(
  Object.entries({
    ask: askView,
    verify: verifyView,
    tasks: tasksView,
    task: taskView,
    sources: sourcesView,
    agents: agentsView,
  }),
);
const SCRIPTS = [
  'console/browser/main.js',
  'console/browser/api.js',
  'console/browser/send.js',
  'report/html/enhance.js',
];

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

const send = (exchange: Exchange, type: string, body: string) =>
  exchange.send(200, `${type}; charset=utf-8`, body, HEADERS);

export async function sendAsset(exchange: Exchange, name = ''): Promise<void> {
  if (name === '') return send(exchange, 'text/html', SHELL);
  if (name === 'style.css') return send(exchange, 'text/css', CONSOLE_STYLE);
  if (name === 'icon.svg') return send(exchange, 'image/svg+xml', ICON);
  const script = SCRIPTS.find((each) => name === `scripts/${each}`);
  if (!script) throw new Refusal('METHOD_NOT_FOUND', 'The console has no such file.');
  send(exchange, 'text/javascript', await readFile(createRequire(import.meta.url).resolve(`#dist/${script}`), 'utf8'));
}

async function act(reader: Reader, exchange: Exchange, { action, id = '' }: Visit['params'], options: ConsoleOptions) {
  if (action === 'view') {
    const view = VIEWS.get(id);
    if (!view) throw new Refusal('METHOD_NOT_FOUND', 'The console has no such page.');
    return send(exchange, 'text/html', String(await view(reader)));
  }
  await reader.task(id);
  const records = await reader.openRecords();
  if (action === 'bundle')
    return send(exchange, 'application/json', JSON.stringify(await records.export(id, reader.owner), null, 2));
  const sources = await options.sourcesFor?.(reader.owner.tenant);
  send(exchange, 'application/json', JSON.stringify(await records.recheck(id, { ...sources, ...reader.owner })));
}

export async function serveCaller(
  host: HostParts,
  options: ConsoleOptions,
  exchange: Exchange,
  visit: Visit,
): Promise<void> {
  try {
    await act(new Reader(host, recordsOf(host), exchange, visit), exchange, visit.params, options);
  } catch (error) {
    if (error instanceof CitewireError && error.code === 'invalid_input') throw invalidField('task', error.message);
    if (!(error instanceof A2AError)) throw error;
    sendRestError(exchange, error);
  }
}
