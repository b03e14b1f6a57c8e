import { z } from 'zod';
import type { Feature } from '../../../host/index.js';
import { section } from '../section.js';

export const operationsSection = section({
  settings: {
    log: z.strictObject({ level: z.enum(['error', 'warn', 'info', 'debug']) }).default({ level: 'info' }),
    traces: z.strictObject({ url: z.url({ protocol: /^https?$/ }) }).optional(),
  },
  async features({ log, traces }, context) {
    const [{ pino }, { Registry }, { healthFeature }, { taskLogFeature }, { metricsFeature }, { countVerdicts }] =
      await Promise.all([
        import('pino'),
        import('prom-client'),
        import('../../../host/observe/health.js'),
        import('../../../host/observe/logs.js'),
        import('../../../host/observe/metrics.js'),
        import('../verdict-metrics.js'),
      ]);
    const logger = pino(
      { level: log.level, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
      process.stderr,
    );
    // An error's other fields may hold a request or a row, so only its stack is logged. A person at a terminal gets plain text.
    if (!process.stderr.isTTY) {
      context.setErrorLog((error, where) =>
        logger.error(
          { ...where, stack: (error as Error | undefined)?.stack },
          error instanceof Error ? error.message : String(error),
        ),
      );
    }
    const registry = new Registry();
    countVerdicts(registry);
    const features: Feature[] = [healthFeature, taskLogFeature(logger), metricsFeature(registry)];
    const { OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT } = process.env;
    if (traces || OTEL_EXPORTER_OTLP_ENDPOINT || OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) {
      features.push((await import('../../../host/observe/tracing.js')).tracingFeature(traces?.url));
    }
    return features;
  },
});
