import { setTimeout as sleep } from 'node:timers/promises';
import { Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent, type AgentExecutor } from '@a2a-js/sdk/server';
import { startHost } from 'citewire/host';
import { card } from '../host/agent.js';

/** Publishes the time, as often as the message says. */
const executor: AgentExecutor = {
  async execute({ taskId, contextId, userMessage }, bus) {
    bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } })));
    await sleep(500);
    for (let n = 0; n < Number(userMessage.parts[0]?.content?.value); n++) {
      const artifact = { artifactId: 'times', parts: [{ text: String(process.hrtime.bigint()) }] };
      bus.publish(
        AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact, append: n > 0 })),
      );
      await sleep(15);
    }
    const status = { state: 'TASK_STATE_COMPLETED' };
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
  },
  async cancelTask() {},
};

const host = await startHost({
  agents: [{ card, executor }],
  db: process.argv[2] as string,
  port: 0,
  onError: console.error,
});
process.on('disconnect', () => process.exit());
process.send?.(host.url);
