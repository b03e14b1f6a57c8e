import type { AgentCard } from '@a2a-js/sdk';
import { API_KEY_HEADER } from '../auth/declare.js';

export interface Credentials {
  /** Sent where the card says, else as a bearer token if it takes those, else in X-API-Key. */
  apiKey?: string | undefined;
  /** A bearer token, or a function that gives the current one before each call. */
  token?: string | (() => string | Promise<string>) | undefined;
  /** In PEM: the authorities that may vouch for the agent, in place of the usual ones; a client certificate; its key. */
  tls?: { ca?: string | undefined; cert?: string | undefined; key?: string | undefined } | undefined;
}

export const hasCredentials = ({ apiKey, token, tls }: Credentials) => Boolean(apiKey || token || tls?.cert);

/** Checked here because `fetch` and gRPC would repeat a bad value in their errors. */
function checked(secret: string, what: string): string {
  if (/^[ -~]+$/.test(secret.trim())) return secret.trim();
  throw new TypeError(`The ${what} must be one line of ASCII.`);
}

function keyHeader(key: string, card: AgentCard | undefined): Record<string, string> {
  const schemes = Object.values(card?.securitySchemes ?? {}).map(({ scheme }) => scheme);
  const declared = schemes.flatMap((scheme) => (scheme?.$case === 'apiKeySecurityScheme' ? [scheme.value] : []));
  for (const { location, name } of declared) {
    if (location === 'header') return { [name.toLowerCase()]: key };
    if (location === 'cookie') return { cookie: `${name}=${key}` };
  }
  if (declared.length > 0) throw new Error('The agent wants its API key in the URL, where logs would keep it.');
  const takesBearer = schemes.some((scheme) => scheme && scheme.$case !== 'mtlsSecurityScheme');
  return takesBearer ? { authorization: `Bearer ${key}` } : { [API_KEY_HEADER.toLowerCase()]: key };
}

/** The headers that present the credentials, by lower-case name. */
export async function credentialHeaders({ apiKey, token }: Credentials, card?: AgentCard) {
  const bearer = typeof token === 'function' ? await token() : token;
  return {
    ...(apiKey && keyHeader(checked(apiKey, 'API key'), card)),
    ...(bearer && { authorization: `Bearer ${checked(bearer, 'token')}` }),
  } as Record<string, string>;
}
