import { randomUUID } from 'node:crypto';
import { SendMessageRequest } from '@a2a-js/sdk';
import { recordsFeature } from '../api/records/hosting.js';
import { defaultDatabase } from '../api/state-folder.js';
import type { Capture } from '../contract/capture.js';
import { CitewireError } from '../contract/errors.js';
import { connect, startHost } from '../host/index.js';
import { type Answer, answerOf } from './answer.js';
import { type AgentOptions, builtInAgents } from './built-in.js';

export interface AskOptions extends Omit<AgentOptions, 'onCaptures'> {
  /** The database that keeps the tasks. By default the one that `citewire serve` uses. */
  db?: string;
}

export interface QuestionOptions {
  /** Earlier tasks that this question follows on from. */
  referenceTaskIds?: string[];
  /** An earlier answer's `contextId`: the question follows on from the latest answer in it. */
  contextId?: string;
  /** A task that asked for clarification. The question is then the reply. */
  taskId?: string;
  signal?: AbortSignal;
}

/** Keeps the agents, their models and their index open between questions. */
export interface Asker {
  ask(question: string, options?: QuestionOptions): Promise<Answer>;
  close(): Promise<void>;
}

/** Starts the built-in agents on a free loopback port, to be asked over A2A. */
export async function createAsker(options: AskOptions): Promise<Asker> {
  const hasServer = [options.mcp ?? []].flat().length > 0;
  if (!hasServer && [options.docs ?? []].flat().length === 0) {
    throw new CitewireError('invalid_option', 'Name something to search: a folder (--docs) or an MCP server (--mcp).');
  }
  // What the host keeps from a remote caller is the cause that this caller needs.
  const faults = new Map<string | undefined, unknown>();
  const captures = new Map<string, Capture[]>();
  // The writer needs no source but those that the research agent has just captured, and the pages that a server listed.
  const team = await builtInAgents({
    ...(hasServer && options.offline === undefined ? { onlySources: true } : { offline: true }),
    ...options,
    onCaptures: (id, used) => void captures.set(id, used),
  });
  const host = await startHost({
    // After a crash nobody waits for the answer, and a later `serve` may have other documents.
    agents: team.agents.map((agent) => ({ ...agent, rerunnable: false })),
    db: options.db ?? defaultDatabase(),
    port: 0,
    recover: false,
    // The port closes with the answer, so a reference to it would be of no use.
    features: [recordsFeature({ publish: false, offline: true })],
    onError: (error, { taskId }) => void faults.set(taskId, error),
  }).catch(async (error) => {
    await team.close();
    throw error;
  });
  team.connect(host);
  let connecting: ReturnType<typeof connect> | undefined;

  return {
    async ask(question, { signal, ...ids } = {}) {
      signal?.throwIfAborted();
      connecting ??= connect(host.agentUrl('research'));
      const client = await connecting;
      const { contextId, taskId, referenceTaskIds } = ids;
      const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text: question }] };
      const request = SendMessageRequest.fromJSON({ message: { ...message, contextId, taskId, referenceTaskIds } });
      let id: string | undefined;
      try {
        for await (const { payload } of client.stream(request, { signal })) {
          if (payload?.$case === 'task') id = payload.value.id;
        }
        signal?.throwIfAborted();
      } catch (error) {
        if (signal?.aborted && id) await client.cancel(id).catch(() => {});
        throw error;
      }
      const task = await client.get(id as string);
      try {
        return answerOf(task, captures.get(task.id));
      } catch (error) {
        // A writer's fault comes first, and is the cause of the research agent's.
        const [cause = error] = faults.has(id) ? faults.values() : [];
        faults.clear();
        throw cause;
      } finally {
        captures.delete(task.id);
      }
    },
    async close() {
      await host.close();
      await team.close();
    },
  };
}

/** Answers a question from documents and MCP servers, with a verified citation for each claim. */
export async function ask(question: string, options: AskOptions & QuestionOptions): Promise<Answer> {
  const asker = await createAsker(options);
  try {
    return await asker.ask(question, options);
  } finally {
    await asker.close();
  }
}
