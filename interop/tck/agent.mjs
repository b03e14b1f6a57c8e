// The agent that the A2A conformance kit drives. The start of a message's id says what it is to do.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent } from '@a2a-js/sdk/server';

const file = { filename: 'output.txt', mediaType: 'text/plain' };
const rawFile = { ...file, raw: Buffer.from('File content').toString('base64') };

/** The chunks of the one artifact that each kind of message gets. The longest prefix that fits is meant. */
const ARTIFACTS = {
  'tck-artifact-text': [{ text: 'Generated text content' }],
  'tck-artifact-file-url': [{ ...file, url: 'https://example.com/output.txt' }],
  'tck-artifact-file': [rawFile],
  'tck-artifact-data': [{ data: { key: 'value', count: 42 } }],
  'tck-stream-001': [{ text: 'Stream hello from TCK' }],
  'tck-stream-003': [{ text: 'Stream task lifecycle' }],
  'tck-stream-ordering-001': [{ text: 'Ordered output' }],
  'tck-stream-artifact-text': [{ text: 'Streamed text content' }],
  'tck-stream-artifact-file': [rawFile],
  'tck-stream-artifact-chunked': [{ text: 'chunk-1 ' }, { text: 'chunk-2' }],
};
/** Twice the time for which the kit waits on a stream. */
const LONG_TASK_MS = 4000;

async function execute({ taskId, contextId, task, userMessage }, bus) {
  const asks = (prefix) => userMessage.messageId.startsWith(prefix);
  const saying = (text) => text && { messageId: randomUUID(), contextId, role: 'ROLE_AGENT', parts: [{ text }] };
  const enter = (state, text) => {
    const status = { state: `TASK_STATE_${state}`, message: saying(text) };
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
  };
  if (asks('tck-message-response'))
    return bus.publish(AgentEvent.message(Message.fromJSON(saying('Direct message response'))));

  bus.publish(
    AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_SUBMITTED' } })),
  );
  if (asks('tck-input-required')) return enter('INPUT_REQUIRED');
  if (asks('tck-reject-task')) return enter('REJECTED', 'rejected');
  enter('WORKING');
  if (asks('test-resubscribe-message-id')) await sleep(LONG_TASK_MS);
  const chunks = ARTIFACTS[Object.keys(ARTIFACTS).find(asks)] ?? [];
  for (const [index, part] of chunks.entries()) {
    const artifact = { artifactId: 'output', parts: [part] };
    const update = { taskId, contextId, artifact, append: index > 0, lastChunk: index === chunks.length - 1 };
    bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(update)));
  }
  enter('COMPLETED', 'Hello from TCK');
}

export default {
  card: {
    name: 'Conformance agent',
    description: 'Behaves as the scenarios of the A2A conformance kit ask.',
    version: '1.0.0',
    capabilities: { streaming: true },
    defaultInputModes: ['text/plain', 'application/json'],
    defaultOutputModes: ['text/plain', 'application/json'],
    skills: [{ id: 'scenarios', name: 'Scenarios', description: "Plays the kit's scenarios.", tags: ['test'] }],
  },
  executor: { execute, async cancelTask() {} },
  validateInputModes: true,
};
