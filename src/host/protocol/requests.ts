import { TaskState } from '@a2a-js/sdk';
import { z } from 'zod';
import type { JsonObject } from '../engine/events.js';
import { invalidField } from './errors.js';

// Requests are checked as wire JSON, before the SDK's codecs see them: those turn anything into something.

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A protobuf message in JSON: a field may go by its snake_case name, null leaves it unset, and others are ignored. */
export function message<Shape extends z.ZodRawShape>(shape: Shape) {
  const names = Object.keys(shape).map((name) => [name, name.replace(/[A-Z]/g, '_$&').toLowerCase()] as const);
  return z.preprocess((input) => {
    if (!isObject(input)) return input;
    const fields: JsonObject = {};
    for (const [name, protoName] of names) {
      // Null is a value of a data part, unless the part has other content.
      const value = name === protoName ? input[name] : (input[name] ?? input[protoName]);
      const isNullData = name === 'data' && value === null && (input.text ?? input.raw ?? input.url ?? null) === null;
      if (isNullData || (value !== undefined && value !== null)) fields[name] = value;
    }
    return fields;
  }, z.object(shape));
}

function isBase64(text: string): boolean {
  const digits = text.length - (text.endsWith('==') ? 2 : text.endsWith('=') ? 1 : 0);
  const padded = digits < text.length;
  return !/[^\w+/-]/.test(text.slice(0, digits)) && digits % 4 !== 1 && !(padded && text.length % 4 !== 0);
}

/** Protobuf cannot tell an empty string or list from a missing one, so no binding does. */
const emptyAsUnset = <T extends { length: number }>(value: T) => (value.length === 0 ? undefined : value);
const text = z.string().transform(emptyAsUnset).optional();
const id = z
  .string()
  .max(512)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must not hold control characters');
const requiredId = id.min(1, 'is required');
const optionalId = id.transform(emptyAsUnset).optional();
export const base64 = z.string().refine(isBase64, 'must be base64');
export const struct = z.custom<JsonObject>(isObject, 'must be an object').optional();
export const count = (min: number, max = 2 ** 31 - 1) =>
  z
    .preprocess(
      (value) => (typeof value === 'string' && /^-?\d+$/.test(value) ? Number(value) : value),
      z.int().min(min).max(max),
    )
    .optional();

const part = message({
  text: z.string().optional(),
  raw: base64.optional(),
  url: z.string().refine(URL.canParse, 'must be an absolute URL').optional(),
  data: z.unknown().optional(),
  metadata: struct,
  filename: text,
  mediaType: text,
}).refine(
  ({ text, raw, url, data }) => [text, raw, url, data].filter((content) => content !== undefined).length === 1,
  'must have exactly one of text, raw, url and data',
);

/** It goes into a header as it is. */
const headerValue = z
  .string()
  .max(8192)
  .regex(/^([!-~]([ -~]*[!-~])?)?$/, 'must be printable ASCII, with no space at either end')
  .transform(emptyAsUnset)
  .optional();
const pushConfig = {
  id: optionalId,
  url: z.string().min(1, 'is required').max(4096).refine(URL.canParse, 'must be an absolute URL'),
  token: headerValue,
  authentication: message({
    scheme: z.string().regex(/^[\w!#$%&'*+.^`|~-]{1,64}$/, 'must be an HTTP authentication scheme, such as Bearer'),
    credentials: headerValue,
  }).optional(),
};
const inlinePushConfig = message({ ...pushConfig, taskId: optionalId });

const send = message({
  message: message({
    messageId: requiredId,
    contextId: optionalId,
    taskId: optionalId,
    role: z.literal(['ROLE_USER', 1], 'must be ROLE_USER').transform(() => 'ROLE_USER'),
    parts: z.array(part).min(1, 'must have at least one part'),
    metadata: struct,
    extensions: z.array(z.string()).transform(emptyAsUnset).optional(),
    referenceTaskIds: z.array(requiredId).max(1000).transform(emptyAsUnset).optional(),
  }),
  configuration: message({
    acceptedOutputModes: z.array(z.string()).optional(),
    taskPushNotificationConfig: inlinePushConfig.optional(),
    historyLength: count(0),
    returnImmediately: z.boolean().optional(),
  }).optional(),
  metadata: struct,
});

const state = z
  .preprocess(
    (value) => (typeof value === 'string' ? TaskState[value as keyof typeof TaskState] : value) ?? value,
    z.int('must be a task state, such as TASK_STATE_WORKING').min(0).max(TaskState.TASK_STATE_AUTH_REQUIRED),
  )
  .transform((value) => value || undefined);

const list = message({
  contextId: optionalId,
  status: state.optional(),
  pageSize: count(1, 100),
  pageToken: text,
  historyLength: count(0),
  statusTimestampAfter: z.iso.datetime({ offset: true }).transform(Date.parse).optional(),
  includeArtifacts: z.boolean().optional(),
});

export const requests = {
  send: z.compile(send, { strict: true }),
  list,
  get: message({ id: requiredId, historyLength: count(0) }),
  task: message({ id: requiredId }),
  pushCreate: message({ ...pushConfig, taskId: requiredId }),
  pushConfig: message({ taskId: requiredId, id: requiredId }),
  pushList: message({ taskId: requiredId, pageSize: count(0), pageToken: text }),
  any: message({}),
};

export type SendRequest = z.output<typeof send>;
export type PushConfigRequest = z.output<typeof inlinePushConfig>;
export type PushListRequest = z.output<typeof requests.pushList>;
export type ListRequest = z.output<typeof list>;

/** The path to the first value that is nested too deep, or is a number that JSON cannot hold, from the inside out. */
function findUnstorable(value: unknown, depthLeft: number): PropertyKey[] | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : [];
  if (typeof value !== 'object' || value === null) return undefined;
  if (depthLeft === 0) return [];
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const path = findUnstorable(value[index], depthLeft - 1);
      if (path?.push(index)) return path;
    }
    return undefined;
  }
  for (const key in value) {
    const path = findUnstorable((value as JsonObject)[key], depthLeft - 1);
    if (path?.push(key)) return path;
  }
  return undefined;
}

export function parseRequest<Request>(schema: z.ZodType<Request>, params: unknown, nesting: number): Request {
  const path = findUnstorable(params, nesting)?.reverse();
  if (path) {
    const problem = path.length === nesting ? `nests deeper than ${nesting} levels` : 'holds a number out of range';
    throw invalidField(z.core.toDotPath(path.slice(0, 4)), problem);
  }
  const result = schema.safeParse(params);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const description = issue?.message.endsWith('received undefined') ? 'is required' : issue?.message;
  throw invalidField(z.core.toDotPath(issue?.path ?? []) || 'params', description ?? 'is not valid');
}
