import { requestedVersion } from '../protocol/admit.js';
import { type Failure, failureOf, invalidField, nothingAnswers } from '../protocol/errors.js';
import type { Dispatch, Operation } from '../protocol/operations.js';
import { isObject } from '../protocol/requests.js';
import { type Exchange, echo } from './exchange.js';

const CONFIGS = '/tasks/{taskId}/pushNotificationConfigs';

const ROUTES = (
  [
    ['POST', '/message:send', 'SendMessage'],
    ['POST', '/message:stream', 'SendStreamingMessage'],
    ['POST', '/tasks/{id}:cancel', 'CancelTask'],
    // The specification's text says POST, and its protobuf definition GET.
    ['POST', '/tasks/{id}:subscribe', 'SubscribeToTask'],
    ['GET', '/tasks/{id}:subscribe', 'SubscribeToTask'],
    ['GET', '/tasks/{id}', 'GetTask'],
    ['GET', '/tasks', 'ListTasks'],
    ['POST', CONFIGS, 'CreateTaskPushNotificationConfig'],
    ['GET', CONFIGS, 'ListTaskPushNotificationConfigs'],
    ['GET', `${CONFIGS}/{id}`, 'GetTaskPushNotificationConfig'],
    ['DELETE', `${CONFIGS}/{id}`, 'DeleteTaskPushNotificationConfig'],
    ['GET', '/extendedAgentCard', 'GetExtendedAgentCard'],
  ] satisfies [string, string, Operation][]
).map(([method, path, operation]) => ({
  method,
  operation,
  pattern: new RegExp(`^(?:/(?<tenant>[^/]+))??${path.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}/?$`),
}));

/** The protocol's own media type, unless the caller speaks of plain JSON alone, as those written for 1.0.0 do. */
function typeFor({ headers }: Exchange): string {
  const named = `${headers.accept} ${headers['content-type']}`;
  return named.includes('application/json') && !named.includes('a2a+json')
    ? 'application/json'
    : 'application/a2a+json';
}

function decode(field: string, text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw invalidField(field, 'is not percent-encoded correctly');
  }
}

async function paramsOf(exchange: Exchange, inPath: Record<string, string | undefined>): Promise<unknown> {
  const params =
    exchange.request.method === 'POST' ? ((await exchange.json()) ?? {}) : Object.fromEntries(exchange.query ?? []);
  if (!isObject(params)) return params;
  for (const flag of exchange.query ? ['includeArtifacts', 'include_artifacts'] : []) {
    if (params[flag] === 'true' || params[flag] === 'false') params[flag] = params[flag] === 'true';
  }
  for (const [field, text] of Object.entries(inPath)) {
    if (text === undefined) continue;
    const value = decode(field, text);
    if (params[field] && params[field] !== value) throw invalidField(field, 'differs from the one in the path');
    params[field] = value;
  }
  return params;
}

function restError({ http, status, message, details }: Failure): string {
  return JSON.stringify({ error: { code: http, status, message, details } });
}

export function sendRestError(exchange: Exchange, error: unknown): void {
  const failure = failureOf(error);
  exchange.send(failure.http, typeFor(exchange), restError(failure), failure.headers);
}

/** The HTTP+JSON binding. `path` is what follows the agent's address. */
export async function serveRest(exchange: Exchange, dispatch: Dispatch, agent: string | undefined, path: string) {
  const { headers, onGone, request } = exchange;
  try {
    if (path.startsWith('/v1/') && requestedVersion(headers) === '0.3') {
      const { serveLegacyRest } = await import('./legacy-rest.js');
      return await serveLegacyRest(exchange, dispatch, agent, path);
    }
    const route = ROUTES.find(({ method, pattern }) => method === request.method && pattern.test(path));
    if (!route) throw nothingAnswers(request);
    const { operation, pattern } = route;
    const params = await paramsOf(exchange, pattern.exec(path)?.groups ?? {});
    const { result, extensions } = await dispatch({ operation, params, version: '1.0', agent, headers, onGone });
    if (typeof result === 'string') return exchange.send(200, typeFor(exchange), result, echo(extensions()));
    await exchange.stream(result, { response: (json) => json, error: (error) => restError(failureOf(error)) }, () =>
      echo(extensions()),
    );
  } catch (error) {
    sendRestError(exchange, error);
  }
}
