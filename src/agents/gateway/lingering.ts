import type { AgentExecutionEvent, ExecutionEventBus } from '@a2a-js/sdk/server';

/** The most that the start of a stream is delayed. */
const LINGER_MS = 10;

/** A bus that holds its first events for a moment, so that the whole of a quick task goes to disk in one commit. */
export function lingering(bus: ExecutionEventBus): ExecutionEventBus & { flush(): void } {
  let held: AgentExecutionEvent[] | undefined = [];
  let timer: NodeJS.Timeout | undefined;
  const flush = () => {
    clearTimeout(timer);
    const events = held ?? [];
    held = undefined;
    for (const event of events) bus.publish(event);
  };
  return Object.assign(Object.create(bus), {
    flush,
    publish(event: AgentExecutionEvent) {
      if (!held) return bus.publish(event);
      held.push(event);
      timer ??= setTimeout(flush, LINGER_MS);
    },
    finished() {
      flush();
      bus.finished();
    },
  });
}
