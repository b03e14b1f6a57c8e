import {
  AgentCard,
  ListTasksResponse,
  Message,
  type StreamResponse,
  Task,
  TaskState,
  type TaskStatus,
} from '@a2a-js/sdk';
import { cardOrUrl } from '../../agents/card-or-url.js';
import { CitewireError } from '../../contract/errors.js';
import type { AgentClient } from '../../host/client/agent-client.js';
import { connect, readCard } from '../../host/client/connect.js';
import { discover } from '../../host/client/discover.js';
import { taskIdOf } from '../../host/client/progress.js';
import { isTerminal } from '../../host/engine/events.js';
import type { CredentialFlags } from '../credential-options.js';
import { printJson } from '../io.js';
import { connectOptions } from './connect-options.js';
import { type MessageFlags, requestOf } from './message.js';
import { cardLines, Printer, printLines, stateName } from './show.js';

export { find, register, withdraw } from './registry.js';

interface Flags extends CredentialFlags {
  json?: boolean;
  binding?: string;
  extension?: string[];
}

interface ListFlags extends Flags {
  context?: string;
  state?: string;
  since?: string;
  pageSize?: number;
  pageToken?: string;
}

const open = async (url: string, flags: Flags) =>
  connect(await cardOrUrl(url), { ...(await connectOptions(flags)), binding: flags.binding });
const optionsOf = (flags: Flags) => ({ extensions: flags.extension });

function show(result: Task | Message, { json }: Flags): void {
  const isMessage = 'messageId' in result;
  if (json) {
    printJson(isMessage ? Message.toJSON(result) : Task.toJSON(result));
    return;
  }
  const printer = new Printer();
  printer.response({ payload: isMessage ? { $case: 'message', value: result } : { $case: 'task', value: result } });
  printer.endLine();
}

/** A task that failed, or was rejected or canceled, gives exit status 1. */
function exitBy(status: TaskStatus | undefined): void {
  if (status && isTerminal(status.state) && status.state !== TaskState.TASK_STATE_COMPLETED) process.exitCode = 1;
}

async function follow(client: AgentClient, responses: AsyncIterable<StreamResponse>, flags: Flags): Promise<void> {
  const printer = flags.json ? undefined : new Printer();
  let reply: Message | undefined;
  let taskId: string | undefined;
  let status: TaskStatus | undefined;
  for await (const response of responses) {
    printer?.response(response);
    const { payload } = response;
    if (payload?.$case === 'message') reply ??= payload.value;
    else if (payload) taskId ||= taskIdOf(payload.value);
    if (payload?.$case === 'task' || payload?.$case === 'statusUpdate') status = payload.value.status;
  }
  printer?.endLine();
  const result = flags.json && (taskId ? await client.get(taskId, optionsOf(flags)) : reply);
  if (result) show(result, flags);
  exitBy(status);
}

async function extendedCard(url: string, flags: Flags): Promise<object> {
  const client = await open(url, flags);
  if (!client.card.capabilities?.extendedAgentCard)
    throw new CitewireError('agent_failed', 'This agent has no extended card.');
  return AgentCard.toJSON(await client.sdk.getAgentCard()) as object;
}

export async function card(url: string, flags: Flags & { extended?: boolean }): Promise<void> {
  const served = flags.extended
    ? await extendedCard(url, flags)
    : (await discover(await cardOrUrl(url), await connectOptions(flags))).card;
  if (flags.json) printJson(served);
  else printLines(cardLines(readCard(served)));
}

export async function send(url: string, words: string[], flags: Flags & MessageFlags): Promise<void> {
  const request = await requestOf(words, flags);
  const client = await open(url, flags);
  if (flags.wait) return follow(client, client.stream(request, optionsOf(flags)), flags);
  const result = await client.sendMessage(request, optionsOf(flags));
  show(result, flags);
  if ('status' in result) exitBy(result.status);
}

export async function get(url: string, id: string, flags: Flags & { history?: number }): Promise<void> {
  show(await (await open(url, flags)).get(id, { ...optionsOf(flags), historyLength: flags.history }), flags);
}

export async function watch(url: string, id: string, flags: Flags): Promise<void> {
  const client = await open(url, flags);
  await follow(client, client.watch(id, optionsOf(flags)), flags);
}

export async function cancel(url: string, id: string, flags: Flags): Promise<void> {
  show(await (await open(url, flags)).cancel(id, optionsOf(flags)), flags);
}

function stateOf(name: string): TaskState {
  const key = `TASK_STATE_${name.toUpperCase().replaceAll('-', '_').replace('TASK_STATE_', '')}`;
  const state = TaskState[key as keyof typeof TaskState];
  if (state) return state;
  const names = 'submitted, working, input-required, auth-required, completed, failed, canceled or rejected';
  throw new CitewireError('invalid_option', `--state takes ${names}.`);
}

function timeOf(text: string): string {
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text) : Number.NaN;
  if (Number.isNaN(time)) throw new CitewireError('invalid_option', '--since takes a time such as 2027-01-31T09:00Z.');
  return new Date(time).toISOString();
}

export async function list(url: string, flags: ListFlags): Promise<void> {
  const request = {
    contextId: flags.context,
    status: flags.state === undefined ? undefined : stateOf(flags.state),
    statusTimestampAfter: flags.since === undefined ? undefined : timeOf(flags.since),
    pageSize: flags.pageSize,
    pageToken: flags.pageToken,
    ...(flags.json ? {} : { includeArtifacts: false, historyLength: 0 }),
  };
  const page = await (await open(url, flags)).list(request, optionsOf(flags));
  const { tasks, nextPageToken, totalSize } = page;
  if (flags.json)
    return printJson({ tasks: [], nextPageToken, totalSize, ...(ListTasksResponse.toJSON(page) as object) });
  printLines([
    ...tasks.map(({ id, status }) => `${id}  ${stateName(status).padEnd(14)}  ${status?.timestamp ?? ''}`),
    `${tasks.length} of ${totalSize} task(s).${nextPageToken && ` For more: --page-token ${nextPageToken}`}`,
  ]);
}
