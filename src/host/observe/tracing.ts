import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { defaultResource, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { NodeSDK } from '@opentelemetry/sdk-node';
import type { Feature } from '../feature.js';

/** Sends traces to an OTLP/HTTP collector. Without `url`, and for all else, the standard `OTEL_*` variables hold. */
export function tracingFeature(url?: string): Feature {
  return () => {
    const sdk = new NodeSDK({
      resource: defaultResource().merge(resourceFromAttributes({ 'service.name': 'citewire' })),
      // The usual detectors would send the command line, which may hold a database's password.
      resourceDetectors: [envDetector],
      traceExporter: new OTLPTraceExporter({ url }),
      metricReaders: [],
      logRecordProcessors: [],
    });
    sdk.start();
    return { close: () => sdk.shutdown() };
  };
}
