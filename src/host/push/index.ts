import type { Feature } from '../feature.js';
import type { PushOptions } from './options.js';

export type { PushOptions, WebhookAccess } from './options.js';
export { createPushReceiver, type PushDelivery, type PushReceiver, type PushReceiverOptions } from './receiver.js';

/** Lets callers register webhooks for their tasks, and delivers each update to them, signed and in order. */
export function pushNotifications(options: PushOptions): Feature {
  return async (host) => (await import('./start.js')).startPush(host, options);
}
