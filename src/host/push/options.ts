import { z } from 'zod';
import type { AllowedOrigin, HostResolver } from '../../net/index.js';

const milliseconds = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);

/** The numbers that an operator may set, with their defaults. */
export const timing = z.object({
  /** How long a webhook has to answer. */
  timeoutMs: milliseconds.default(15_000),
  /** The wait after a first failure. It doubles with each further one, up to `longestRetryMs`. */
  firstRetryMs: milliseconds.default(500),
  longestRetryMs: milliseconds.default(600_000),
  /** How many failures in a row end a webhook's deliveries. The default takes about three days. */
  attempts: z.int().min(1).default(600),
  /** How long one key signs. */
  keyLifetimeHours: z.number().min(1).default(24),
});
export type Timing = z.output<typeof timing>;

export interface WebhookAccess {
  /** Origins that webhooks may have though they are private, or have no TLS. */
  allowOrigins?: readonly (string | AllowedOrigin)[] | undefined;
  /** Allows every port of this machine. For development: callers can then post to all that listens there. */
  allowLoopback?: boolean | undefined;
}

/** What is allowed at the top level is allowed to the default tenant alone. */
export interface PushOptions extends WebhookAccess, z.input<typeof timing> {
  /**
   * Random texts of at least 32 characters, the same on all hosts of one database. The first encrypts and signs. The
   * others only decrypt what they encrypted before, and keep their keys published.
   */
  secrets: readonly string[];
  tenants?: Readonly<Record<string, WebhookAccess>> | undefined;
  /** An HTTP proxy for public webhooks. */
  proxy?: string | undefined;
  /** Stands in for the system's DNS. */
  resolveHost?: HostResolver | undefined;
}
