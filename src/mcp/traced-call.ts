import { isTracing, traced, traceHeaders } from '../net/trace.js';

/** Calls a tool in a span of its own, and hands the trace on to the server. */
export function callTraced<Params extends { name: string; _meta?: object }, Rest extends unknown[], Result>(
  callTool: (params: Params, ...rest: Rest) => Promise<Result>,
  params: Params,
  ...rest: Rest
): Promise<Result> {
  const attributes = { 'mcp.method.name': 'tools/call', 'gen_ai.tool.name': params.name };
  return traced(`tools/call ${params.name}`, { kind: 'CLIENT', attributes }, () =>
    callTool(isTracing() ? { ...params, _meta: { ...traceHeaders(), ...params._meta } } : params, ...rest),
  );
}
