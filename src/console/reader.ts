import { Task } from '@a2a-js/sdk';
import { A2AError, TaskNotFoundError } from '@a2a-js/sdk/errors';
import type { Records } from '../api/records/records.js';
import type { Exchange } from '../host/bindings/exchange.js';
import type { HostParts, Visit } from '../host/feature.js';
import type { Operation } from '../host/protocol/operations.js';
import type { Owner } from '../store/records/schema.js';

export interface AgentTask {
  agent: string;
  task: Task;
}

/** What one caller may see. Tasks are read through the protocol's own operations, so the host's rules hold here too. */
export class Reader {
  readonly owner: Owner;
  readonly query: URLSearchParams;

  constructor(
    readonly host: HostParts,
    private readonly records: Records | undefined,
    private readonly exchange: Exchange,
    private readonly visit: Visit,
  ) {
    this.owner = { tenant: visit.identity.tenant, caller: visit.identity.caller };
    this.query = exchange.query ?? new URLSearchParams();
  }

  async list(agent: string, params: object): Promise<{ tasks: AgentTask[]; next: string }> {
    const page = await this.call(agent, 'ListTasks', params);
    return {
      tasks: page.tasks.map((task: unknown) => ({ agent, task: Task.fromJSON(task) })),
      next: page.nextPageToken,
    };
  }

  /** The agents whose tasks the caller may list. If there are none, it throws the host's reason. */
  async agents(): Promise<string[]> {
    const names = this.host.directory.agentsOf(this.owner.tenant).map(({ name }) => name);
    const tried = await Promise.allSettled(
      names.map((name) => this.call(name, 'ListTasks', { pageSize: 1, historyLength: 0 })),
    );
    const allowed = names.filter((_, at) => tried[at]?.status === 'fulfilled');
    if (allowed.length === 0)
      throw (tried[0] as PromiseRejectedResult | undefined)?.reason ?? new A2AError('You have no agents.');
    return allowed;
  }

  async task(id: string): Promise<AgentTask> {
    const [row] = await this.host.store.tasksOfAnyScope([id]);
    const isOwn = row?.tenant === this.owner.tenant && row.caller === this.owner.caller;
    if (!isOwn || !this.host.agents.has(row.agent)) throw new TaskNotFoundError(`There is no task ${id}.`);
    return { agent: row.agent, task: Task.fromJSON(await this.call(row.agent, 'GetTask', { id })) };
  }

  /** The records, for a caller who may read tasks. Every use must name `owner`. */
  async openRecords(): Promise<Records> {
    await this.agents();
    if (!this.records) throw new A2AError('This host keeps no records.');
    return this.records;
  }

  private async call(agent: string, operation: Operation, params: object) {
    const headers = { ...this.exchange.headers, 'a2a-version': '1.0' };
    const { result } = await this.visit.dispatch({
      operation,
      params,
      agent,
      version: '1.0',
      headers,
      onGone: this.exchange.onGone,
    });
    return JSON.parse(result as string);
  }
}
