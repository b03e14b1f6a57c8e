import { z } from 'zod';
import { isLoopback } from '../loopback.js';

export const ANY_TENANT = '*';
export const tenantName = z
  .string()
  .regex(/^[a-z\d][\w.-]{0,63}$/i, 'expected up to 64 letters, digits, dots, hyphens and underscores');

/** Without a colon, so that no name in a token or a certificate can equal one that the operator gave. */
export const callerName = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} _.@+-]{0,127}$/u, 'expected up to 128 letters, digits, spaces and _ . @ + -');
const tenant = z.union([z.literal(ANY_TENANT), tenantName]).optional();
/** RFC 6749's scope-token, which is safe inside a quoted challenge. */
const scopes = z.array(z.string().regex(/^[!#-[\]-~]+$/, 'expected a scope, without spaces or quotes')).default([]);
const perMinute = z.int().min(1);

/** An address whose answers nobody on the way can change. */
export const protectedUrl = z.string().refine((text) => {
  const url = URL.parse(text);
  const isProtected = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
  return isProtected && !url.username && !url.password;
}, 'expected an https URL (or http on loopback) with no user name or password');

const apiKey = z.strictObject({
  caller: callerName,
  sha256: z
    .string()
    .regex(/^[\da-f]{64}$/i, 'expected the SHA-256 of the key, as 64 hex digits')
    .toLowerCase(),
  tenant,
  scopes,
  expires: z.union([z.iso.date(), z.iso.datetime({ offset: true })], 'expected a date such as 2028-01-31').optional(),
  requestsPerMinute: perMinute.optional(),
});

const issuer = z
  .strictObject({
    /** Names the scheme on the card, and begins its callers' names. */
    name: tenantName.default('jwt'),
    issuer: z.string().min(1),
    audience: z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]),
    /** By default the keys are found through the issuer's OpenID configuration. */
    jwks: z.union([protectedUrl, z.looseObject({ keys: z.array(z.looseObject({ kty: z.string() })) })]).optional(),
    callerClaim: z.string().min(1).default('sub'),
    scopeClaim: z.string().min(1).optional(),
    tenantClaim: z.string().min(1).optional(),
    tenant,
  })
  .refine((each) => each.jwks || protectedUrl.safeParse(each.issuer).success, {
    path: ['issuer'],
    error: 'expected an https URL, unless jwks is set',
  })
  .refine((each) => !(each.tenant && each.tenantClaim), 'set tenant or tenantClaim, not both');

const certificates = z.strictObject({
  /** The authorities that issue client certificates, in PEM. */
  ca: z.string().min(1),
  /** By default, whoever holds a certificate of those authorities. */
  clients: z
    .array(z.strictObject({ name: z.string().min(1), tenant, scopes, requestsPerMinute: perMinute.optional() }))
    .min(1)
    .optional(),
});

export const OPERATION_GROUPS = {
  send: ['SendMessage', 'SendStreamingMessage'],
  read: ['GetTask', 'ListTasks', 'SubscribeToTask'],
  cancel: ['CancelTask'],
  push: [
    'CreateTaskPushNotificationConfig',
    'GetTaskPushNotificationConfig',
    'ListTaskPushNotificationConfigs',
    'DeleteTaskPushNotificationConfig',
  ],
  extendedCard: ['GetExtendedAgentCard'],
} as const;
const operationKeys = [...Object.keys(OPERATION_GROUPS), ...Object.values(OPERATION_GROUPS).flat()];

const isDistinct = (values: readonly string[]) => new Set(values).size === values.length;

export const authSettings = z
  .strictObject({
    apiKeys: z
      .array(apiKey)
      .refine((keys) => isDistinct(keys.map(({ sha256 }) => sha256)), 'one key is listed twice')
      .default([]),
    jwt: z
      .preprocess((value: z.input<typeof issuer> | z.input<typeof issuer>[]) => [value].flat(), z.array(issuer))
      .refine(
        (all) => isDistinct(['apiKey', 'mtls', ...all.map(({ name }) => name)]),
        'give each issuer a name of its own, other than apiKey and mtls',
      )
      .refine((all) => isDistinct(all.map((each) => each.issuer)), 'one issuer is listed twice')
      .prefault([]),
    mtls: certificates.optional(),
    scopes: z
      .strictObject({
        all: scopes,
        operations: z.strictObject(Object.fromEntries(operationKeys.map((key) => [key, scopes]))).prefault({}),
        skills: z.record(z.string(), scopes).default({}),
      })
      .prefault({}),
    requestsPerMinute: perMinute.default(60_000),
  })
  .refine(({ apiKeys, jwt, mtls }) => apiKeys.length + jwt.length > 0 || mtls, 'set apiKeys, jwt or mtls');

export type AuthOptions = z.input<typeof authSettings>;
export type AuthSettings = z.output<typeof authSettings>;
