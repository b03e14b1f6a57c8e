import { TaskNotFoundError } from '@a2a-js/sdk/errors';
import type { Attachment, Scope, Sql } from '../../store/index.js';
import type { ConfigKey, StoredConfig } from '../../store/push.js';
import { isTerminal } from '../engine/events.js';
import { findTask } from '../engine/tasks.js';
import type { Call, Version } from '../protocol/admit.js';
import { invalidField } from '../protocol/errors.js';
import type { PushConfigRequest, PushListRequest } from '../protocol/requests.js';
import type { PushParts } from './courier.js';
import type { Runner } from './runner.js';
import type { Webhook } from './webhooks.js';

const MAX_CONFIGS = 20;
const INLINE = 'configuration.taskPushNotificationConfig.';

/** A configuration as its owner may read it: without its token and credentials. */
function shown({ taskId, id }: ConfigKey, { url, authentication }: Pick<Webhook, 'url' | 'authentication'>) {
  return { id, taskId, url, authentication: authentication && { scheme: authentication.scheme } };
}

/** The four operations on push configurations, and the one that comes with a message. Results are wire JSON. */
export class PushConfigs {
  constructor(
    private readonly parts: PushParts,
    private readonly runner: Runner,
  ) {}

  async create(call: Call, request: PushConfigRequest & { taskId: string }): Promise<string> {
    const { store, webhooks } = this.parts;
    const row = await findTask(store, call.scope, request.taskId);
    await webhooks.check(row.tenant, request.url, 'url');
    const key = this.#keyOf(call, row.id, request);
    await store.database.transaction(async (sql) => {
      await this.#checkRoom(key, 'id', sql);
      await this.#put(sql, call, key, request, row.seq, !isTerminal(row.state));
    });
    this.runner.wake(row.id);
    return JSON.stringify(shown(key, request));
  }

  /** Checks a message's configuration, which is then written in the message's own commit, or not at all. */
  async attach(call: Call, taskId: string | undefined, request: PushConfigRequest): Promise<Attachment> {
    if (request.taskId && request.taskId !== taskId) throw invalidField(`${INLINE}taskId`, 'must be left empty');
    await this.parts.webhooks.check(call.scope.tenant, request.url, `${INLINE}url`);
    if (taskId) {
      await findTask(this.parts.store, call.scope, taskId);
      await this.#checkRoom(this.#keyOf(call, taskId, request), `${INLINE}id`);
    }
    return (sql, id, seq) => this.#put(sql, call, this.#keyOf(call, id, request), request, seq - 1, true);
  }

  async get({ scope }: Call, { taskId, id }: ConfigKey): Promise<string> {
    const found = (await this.#all(scope, taskId)).find((config) => config.id === id);
    if (found) return JSON.stringify(this.#show(found));
    throw new TaskNotFoundError({ message: `Push configuration not found: ${id}`, metadata: { taskId } });
  }

  async list({ scope }: Call, { taskId, pageSize, pageToken }: PushListRequest): Promise<string> {
    const after = Buffer.from(pageToken ?? '', 'base64url');
    if (after.toString('base64url') !== (pageToken ?? '')) {
      throw invalidField('pageToken', 'is not a token that this host gave');
    }
    // Sorted here, since databases differ in how they order text.
    const all = (await this.#all(scope, taskId)).sort((a, b) => (a.id < b.id ? -1 : 1));
    const rest = all.filter(({ id }) => id > after.toString());
    const page = rest.slice(0, pageSize || undefined);
    const last = page.length < rest.length ? page.at(-1) : undefined;
    const nextPageToken = Buffer.from(last?.id ?? '').toString('base64url');
    return JSON.stringify({ configs: page.map((config) => this.#show(config)), nextPageToken });
  }

  async delete({ scope }: Call, key: ConfigKey): Promise<string> {
    await findTask(this.parts.store, scope, key.taskId);
    await this.parts.configs.remove(key);
    return '{}';
  }

  async #all(scope: Scope, taskId: string): Promise<StoredConfig[]> {
    await findTask(this.parts.store, scope, taskId);
    return this.parts.configs.list(taskId);
  }

  #show(config: StoredConfig) {
    return shown(config, this.parts.keys.unseal(config));
  }

  /** A client that sends one webhook with every message, or retries, gets one configuration and not many. */
  #keyOf({ context }: Call, taskId: string, { id, url, token }: PushConfigRequest): ConfigKey {
    // Version 0.3 looks a configuration that has no id up by its task's.
    const made = context.requestedVersion === '0.3' ? taskId : this.parts.keys.nameFor(taskId, url, token);
    return { taskId, id: id ?? made };
  }

  async #checkRoom({ taskId, id }: ConfigKey, field: string, sql?: Sql): Promise<void> {
    const others = (await this.parts.configs.list(taskId, sql)).filter((config) => config.id !== id);
    if (others.length < MAX_CONFIGS) return;
    throw invalidField(field, `the task has its limit of ${MAX_CONFIGS} push configurations`);
  }

  #put(sql: Sql, { scope, context }: Call, key: ConfigKey, request: PushConfigRequest, seq: number, isOpen: boolean) {
    const { keys, configs } = this.parts;
    const { url, token, authentication } = request;
    const webhook: Webhook = { url, token, authentication, version: context.requestedVersion as Version };
    const lane = keys.nameFor(scope.tenant, scope.caller, new URL(url).origin);
    this.runner.expect(key.taskId);
    return configs.put(sql, { ...key, sealed: keys.seal(key, webhook), lane, seq, isOpen });
  }
}
