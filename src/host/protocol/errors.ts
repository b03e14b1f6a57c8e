import {
  A2A_ERROR_CODE,
  A2AError,
  type ErrorDetail,
  restStatusFor,
  toJsonRpcError,
  toRestErrorBody,
} from '@a2a-js/sdk/errors';
import { DatabaseUnavailable } from '../../store/unavailable.js';

/** The names of the gRPC status codes that the host gives. HTTP+JSON uses them too. */
export type StatusName =
  | 'INVALID_ARGUMENT'
  | 'NOT_FOUND'
  | 'UNAUTHENTICATED'
  | 'PERMISSION_DENIED'
  | 'RESOURCE_EXHAUSTED'
  | 'FAILED_PRECONDITION'
  | 'UNIMPLEMENTED'
  | 'INTERNAL'
  | 'UNAVAILABLE';

interface Codes {
  jsonRpc: number;
  http: number;
  status: StatusName;
}

/** The refusals for which A2A defines no error of its own, by their `reason`. */
const CODES = {
  INVALID_JSON: { jsonRpc: A2A_ERROR_CODE.PARSE_ERROR, http: 400, status: 'INVALID_ARGUMENT' },
  INVALID_REQUEST: { jsonRpc: A2A_ERROR_CODE.INVALID_REQUEST, http: 400, status: 'INVALID_ARGUMENT' },
  INVALID_PARAMS: { jsonRpc: A2A_ERROR_CODE.INVALID_PARAMS, http: 400, status: 'INVALID_ARGUMENT' },
  METHOD_NOT_FOUND: { jsonRpc: A2A_ERROR_CODE.METHOD_NOT_FOUND, http: 404, status: 'NOT_FOUND' },
  REQUEST_TOO_LARGE: { jsonRpc: A2A_ERROR_CODE.INVALID_REQUEST, http: 413, status: 'RESOURCE_EXHAUSTED' },
  UNAUTHENTICATED: { jsonRpc: A2A_ERROR_CODE.INVALID_REQUEST, http: 401, status: 'UNAUTHENTICATED' },
  FORBIDDEN: { jsonRpc: A2A_ERROR_CODE.INVALID_REQUEST, http: 403, status: 'PERMISSION_DENIED' },
  OVERLOADED: { jsonRpc: A2A_ERROR_CODE.INTERNAL_ERROR, http: 429, status: 'RESOURCE_EXHAUSTED' },
  UNAVAILABLE: { jsonRpc: A2A_ERROR_CODE.INTERNAL_ERROR, http: 503, status: 'UNAVAILABLE' },
  INTERNAL_ERROR: { jsonRpc: A2A_ERROR_CODE.INTERNAL_ERROR, http: 500, status: 'INTERNAL' },
} satisfies Record<string, Codes>;

export class Refusal extends A2AError {
  /** Headers for the response, such as a challenge. */
  headers?: Record<string, string>;

  constructor(
    override readonly reason: keyof typeof CODES,
    message: string,
    readonly field?: { field: string; description: string },
  ) {
    super(message);
  }
}

export function invalidField(field: string, description: string): Refusal {
  return new Refusal('INVALID_PARAMS', `${field}: ${description}`, { field, description });
}

export function nothingAnswers({ method }: { method?: string | undefined }): Refusal {
  return new Refusal('METHOD_NOT_FOUND', `Nothing answers ${method} at this path.`);
}

/** An error in the terms of every binding. Each takes the fields that it needs. */
export interface Failure extends Codes {
  message: string;
  details: ErrorDetail[];
  /** Response headers, or gRPC trailers. */
  headers: Record<string, string>;
}

export const BAD_REQUEST_TYPE = 'type.googleapis.com/google.rpc.BadRequest';
export const RETRY_INFO_TYPE = 'type.googleapis.com/google.rpc.RetryInfo';
export const RETRY_AFTER_SECONDS = 1;

/** What a caller may be told of an error: all of a protocol error, and nothing of any other. */
export function publicError(error: unknown): A2AError {
  if (error instanceof DatabaseUnavailable) return new Refusal('UNAVAILABLE', 'The host cannot reach its database.');
  return error instanceof A2AError ? error : new Refusal('INTERNAL_ERROR', 'The host met an internal error.');
}

export function failureOf(thrown: unknown): Failure {
  const error = publicError(thrown);
  const { message } = error;
  const details: ErrorDetail[] = [error.toErrorInfo()];
  if (!(error instanceof Refusal)) {
    const http = restStatusFor(error);
    const status = toRestErrorBody(error, http).error.status as StatusName;
    return { jsonRpc: toJsonRpcError(error).code, http, status, message, details, headers: {} };
  }
  const retry = error.reason === 'OVERLOADED' || error.reason === 'UNAVAILABLE';
  if (error.field) details.push({ '@type': BAD_REQUEST_TYPE, fieldViolations: [error.field] });
  if (retry) details.push({ '@type': RETRY_INFO_TYPE, retryDelay: `${RETRY_AFTER_SECONDS}s` });
  return {
    ...CODES[error.reason],
    message,
    details,
    headers: { ...(retry && { 'retry-after': `${RETRY_AFTER_SECONDS}` }), ...error.headers },
  };
}
