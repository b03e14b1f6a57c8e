// The agent that the official clients hand off to. It repeats the claims that it is sent, and citewire checks them.
import { Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent } from '@a2a-js/sdk/server';
import { envelopesOf, withCitations } from 'citewire/a2a';

export const source = {
  url: 'https://mill.example/q3',
  text: 'The café reopened. Ore output rose 14% in the third quarter.',
};

const executor = {
  async execute({ taskId, contextId, userMessage }, bus) {
    const text = envelopesOf(userMessage)
      .map(({ claim }) => claim)
      .join(' ');
    const artifact = { artifactId: 'answer', parts: [{ text }] };
    const status = { state: 'TASK_STATE_COMPLETED' };
    bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } })));
    bus.publish(
      AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact, lastChunk: true })),
    );
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
    bus.finished();
  },
  async cancelTask() {},
};

export const writer = {
  card: {
    name: 'Writer',
    description: 'Repeats cited claims.',
    version: '1.0.0',
    capabilities: { streaming: true, extensions: [{ uri: 'urn:citewire:citations:v1' }] },
    defaultInputModes: ['text/plain', 'application/json'],
    defaultOutputModes: ['text/plain', 'application/json'],
    skills: [{ id: 'write', name: 'Write', description: 'Repeats cited claims.', tags: ['citations'] }],
  },
  executor: withCitations(executor, { judge: 'none', offline: true, sources: [source] }),
};
