import { requestedVersion } from '../protocol/admit.js';
import { type Failure, failureOf, Refusal } from '../protocol/errors.js';
import { type Dispatch, isOperation } from '../protocol/operations.js';
import { isObject } from '../protocol/requests.js';
import { type Exchange, echo } from './exchange.js';

const TYPE = 'application/json';

export type RpcId = string | number | null;

export interface RpcRequest {
  jsonrpc: '2.0';
  id: RpcId;
  method: string;
  params: unknown;
}

const isId = (id: unknown): id is RpcId => id === null || typeof id === 'string' || typeof id === 'number';

/** The id to answer with, even if the rest of the request is wrong. */
export function idOf(body: unknown): RpcId {
  return isObject(body) && isId(body.id) ? body.id : null;
}

export function parseEnvelope(body: unknown): RpcRequest {
  const invalid = (message: string) => new Refusal('INVALID_REQUEST', message);
  if (body === undefined) throw new Refusal('INVALID_JSON', 'The body is empty.');
  if (!isObject(body)) throw invalid('The body must be one JSON-RPC request object.');
  const { jsonrpc, id = null, method, params = {} } = body;
  if (jsonrpc !== '2.0') throw invalid('jsonrpc: must be "2.0"');
  if (!isId(id)) throw invalid('id: must be a string, a number or null');
  if (typeof method !== 'string') throw invalid('method: must be a string');
  return { jsonrpc, id, method, params: params ?? {} };
}

export function rpcResult(id: RpcId, json: string): string {
  return `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${json}}`;
}

export function rpcError(id: RpcId, { jsonRpc, message, details }: Failure): string {
  return JSON.stringify({ jsonrpc: '2.0', id, error: { code: jsonRpc, message, data: details } });
}

export async function serveJsonRpc(exchange: Exchange, dispatch: Dispatch, agent: string | undefined): Promise<void> {
  const { headers, onGone } = exchange;
  let id: RpcId = null;
  const frameError = (error: unknown) => rpcError(id, failureOf(error));
  try {
    const body = await exchange.json();
    id = idOf(body);
    const request = parseEnvelope(body);
    const { method, params } = request;
    if (!isOperation(method)) {
      if (requestedVersion(headers) !== '0.3') {
        throw new Refusal('METHOD_NOT_FOUND', `A2A 1.0 has no method ${method.slice(0, 80)}.`);
      }
      const { serveLegacyJsonRpc } = await import('./legacy-json-rpc.js');
      return await serveLegacyJsonRpc(exchange, dispatch, agent, request, frameError);
    }
    const { result, extensions } = await dispatch({
      operation: method,
      params,
      version: '1.0',
      agent,
      headers,
      onGone,
    });
    if (typeof result === 'string') return exchange.send(200, TYPE, rpcResult(id, result), echo(extensions()));
    await exchange.stream(result, { response: (json) => rpcResult(id, json), error: frameError }, () =>
      echo(extensions()),
    );
  } catch (error) {
    const failure = failureOf(error);
    // JSON-RPC's own errors ride on 200. Those that a proxy or a retry policy acts on keep their HTTP status.
    const status = [400, 404, 500].includes(failure.http) ? 200 : failure.http;
    exchange.send(status, TYPE, rpcError(id, failure), failure.headers);
  }
}
