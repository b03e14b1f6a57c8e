import { Part, TaskState } from '@a2a-js/sdk';
import { AgentEvent, type AgentExecutor, type RequestContext } from '@a2a-js/sdk/server';

const sentence =
  'Ore output at the northern mill rose 14% in the third quarter, after the second crusher came on line. ';

function envelope(n: number): object {
  const source = {
    url: `https://mill.example/reports/2026/q3?section=${n}`,
    publisher: 'Northern Mill',
    title: 'Production report for the third quarter',
    publication_date: '2026-10-02',
    retrieved_at: '2026-11-01T08:00:00Z',
    supporting_excerpt: sentence.repeat(4),
    source_type: 'primary',
  };
  return { citation_contract_version: '1.0', claim: sentence.trim(), sources: [source], confidence: 0.9 };
}

/** A SendMessageRequest of 4.5 kB, with five envelopes. */
export function handOff(messageId: string): object {
  const envelopes = [1, 2, 3, 4, 5].map((n) => ({ data: envelope(n), mediaType: 'application/json' }));
  return { message: { messageId, role: 'ROLE_USER', parts: [{ text: 'Write a summary.' }, ...envelopes] } };
}

export const card = { name: 'Bench', description: 'Answers at once.', version: '1', capabilities: { streaming: true } };

const status = (state: TaskState) => ({ state, message: undefined, timestamp: new Date().toISOString() });

function statusUpdate({ taskId, contextId }: RequestContext, state: TaskState) {
  return AgentEvent.statusUpdate({ taskId, contextId, status: status(state), metadata: undefined });
}

function chunk({ taskId, contextId }: RequestContext, parts: Part[], append: boolean) {
  const artifact = { artifactId: 'answer', name: '', description: '', parts, metadata: undefined, extensions: [] };
  return AgentEvent.artifactUpdate({ taskId, contextId, artifact, append, lastChunk: false, metadata: undefined });
}

/** Answers with a text and the envelopes that it was sent, or, if the message is a number, with that many chunks. */
export const executor: AgentExecutor = {
  async execute(request, bus) {
    const { taskId: id, contextId, userMessage } = request;
    const submitted = status(TaskState.TASK_STATE_SUBMITTED);
    bus.publish(
      AgentEvent.task({ id, contextId, status: submitted, artifacts: [], history: [userMessage], metadata: undefined }),
    );
    bus.publish(statusUpdate(request, TaskState.TASK_STATE_WORKING));
    const chunks = Number(userMessage.parts[0]?.content?.value);
    if (!chunks) bus.publish(chunk(request, [Part.fromJSON({ text: sentence }), ...userMessage.parts.slice(1)], false));
    for (let n = 0; n < chunks; n++) {
      bus.publish(chunk(request, [Part.fromJSON({ text: `word ${n} ` })], n > 0));
      // Each in its own turn of the event loop, as a model's tokens come.
      await new Promise(setImmediate);
    }
    bus.publish(statusUpdate(request, TaskState.TASK_STATE_COMPLETED));
    bus.finished();
  },
  async cancelTask() {},
};
