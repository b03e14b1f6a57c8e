import { hash } from 'node:crypto';
import { z } from 'zod';

// What the sender and the receiver of a notification agree on.

export const JWKS_PATH = '/.well-known/push-jwks.json';
export const SIGNATURE_HEADER = 'citewire-signature';
export const TOKEN_HEADER = 'x-a2a-notification-token';
export const SIGNATURE_TYPE = 'citewire-push+jwt';
export const ALGORITHM = 'EdDSA';
export const LIFETIME_SECONDS = 300;

export const claims = z.object({
  /** The webhook's URL. */
  aud: z.string(),
  /** Differs for each attempt. */
  jti: z.string(),
  iat: z.number(),
  exp: z.number(),
  tenant: z.string(),
  caller: z.string(),
  taskId: z.string(),
  configId: z.string(),
  /** Rises, with gaps, from one notification of a task to the next. A retry has the same. */
  seq: z.int(),
  bodySha256: z.string(),
});
export type Claims = z.output<typeof claims>;

export const digestOf = (body: string | Uint8Array): string => hash('sha256', body, 'base64url');
