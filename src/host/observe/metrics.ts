import { Counter, collectDefaultMetrics, Gauge, Histogram, type Registry } from 'prom-client';
import type { Feature } from '../feature.js';
import { stateName, transitionsOf } from './transitions.js';

/** Serves a Prometheus registry at `/metrics`, with the host's own metrics added. No label holds what a caller sent. */
export function metricsFeature(registry: Registry): Feature {
  return ({ store, engine }) => {
    const registers = [registry];
    collectDefaultMetrics({ register: registry });
    const states = new Counter({
      name: 'citewire_task_transitions_total',
      help: 'Tasks that came to be in a state.',
      labelNames: ['agent', 'state'],
      registers,
    });
    const events = new Counter({ name: 'citewire_events_total', help: 'Events written to task logs.', registers });
    const commits = new Histogram({
      name: 'citewire_commit_seconds',
      help: 'How long a group commit took.',
      buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
      registers,
    });
    const failures = new Counter({
      name: 'citewire_commit_failures_total',
      help: 'Group commits that failed.',
      registers,
    });
    const gauge = (name: string, help: string, read: () => number) =>
      new Gauge({
        name,
        help,
        registers,
        collect() {
          this.set(read());
        },
      });
    gauge('citewire_running_tasks', 'Tasks that this host is running.', () => engine.load.tasks);
    gauge('citewire_followers', 'Streams and blocking calls that wait for events.', () => engine.load.followers);

    store.onCommit((written, ms) => {
      if (!written) return failures.inc();
      commits.observe(ms / 1000);
      events.inc(written.reduce((sum, append) => sum + append.events.length, 0));
      for (const row of transitionsOf(written)) states.inc({ agent: row.agent, state: stateName(row) });
    });
    return {
      routes: [
        {
          method: 'GET',
          path: '/metrics',
          access: { scope: 'metrics:read' },
          handle: async (exchange) => exchange.send(200, registry.contentType, await registry.metrics()),
        },
      ],
    };
  };
}
