import { Refusal } from '../protocol/errors.js';

// No message here repeats any part of a credential.

const REALM = 'Bearer realm="a2a"';

function refusal(reason: Refusal['reason'], message: string, headers: Record<string, string>): Refusal {
  return Object.assign(new Refusal(reason, message), { headers });
}

export const missingCredential = (accepted: string) =>
  refusal('UNAUTHENTICATED', `Authentication is required: send ${accepted}.`, { 'www-authenticate': REALM });

export const badCredential = (message: string) =>
  refusal('UNAUTHENTICATED', message, { 'www-authenticate': `${REALM}, error="invalid_token"` });

export const expiredCredential = () => badCredential('The credential has expired.');

export const missingScopes = (scopes: readonly string[]) =>
  refusal('FORBIDDEN', `The credential lacks the scope ${scopes.join(', ')}.`, {
    'www-authenticate': `${REALM}, error="insufficient_scope", scope="${scopes.join(' ')}"`,
  });

export const overRate = (perMinute: number, waitMs: number) =>
  refusal('OVERLOADED', `This caller is over its limit of ${perMinute} requests a minute.`, {
    'retry-after': `${Math.ceil(waitMs / 1000)}`,
  });
