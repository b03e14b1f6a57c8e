import { createRequire } from 'node:module';
import type { Attributes, Context } from '@opentelemetry/api';

/** Where OpenTelemetry's API keeps the SDK that the program registered. Without one, nothing here is loaded or run. */
const REGISTERED = Symbol.for('opentelemetry.js.api.1');

const require = createRequire(import.meta.url);
const api = (): typeof import('@opentelemetry/api') => require('@opentelemetry/api');

type Carrier = Record<string, string | string[] | undefined>;

export interface SpanOptions {
  kind: 'CLIENT' | 'SERVER';
  attributes?: Attributes;
  /** The headers of the request that the span serves. */
  from?: Carrier;
}

export const isTracing = (): boolean => REGISTERED in globalThis;

/** The headers by which a call that is made now continues the present trace. */
export function traceHeaders(): Record<string, string> {
  const headers = {};
  if (isTracing()) api().propagation.inject(api().context.active(), headers);
  return headers;
}

/** Runs work in a span. */
export function traced<T>(name: string, options: SpanOptions, work: () => Promise<T>): Promise<T> {
  return isTracing() ? inSpan(name, options, work) : work();
}

async function inSpan<T>(name: string, { kind, attributes, from }: SpanOptions, work: () => Promise<T>): Promise<T> {
  const { context, propagation, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } = api();
  const parent: Context = from ? propagation.extract(ROOT_CONTEXT, from) : context.active();
  return trace
    .getTracer('citewire')
    .startActiveSpan(name, { kind: SpanKind[kind], attributes }, parent, async (span) => {
      const headers = {};
      propagation.inject(context.active(), headers);
      try {
        return await work();
      } catch (error) {
        // An error's message may quote what a user sent, so only its kind is recorded.
        span
          .setStatus({ code: SpanStatusCode.ERROR })
          .setAttribute('error.type', error instanceof Error ? error.name : 'unknown');
        throw error;
      } finally {
        span.end();
      }
    });
}
