import { operationScopes, skillScopes } from './scopes.js';
import type { AuthSettings } from './settings.js';

export const API_KEY_HEADER = 'X-API-Key';
/** A card has no field for the scopes of one operation, so they are the parameters of this extension. */
export const SCOPES_EXTENSION = 'urn:citewire:operation-scopes:v1';

export const openIdConfigurationUrl = (issuer: string) =>
  `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;

/** Each scheme in the form of version 1.0, and in that of 0.3. */
function schemesOf({ apiKeys, jwt, mtls }: AuthSettings): [name: string, current: object, legacy: object][] {
  const schemes: ReturnType<typeof schemesOf> = [];
  if (apiKeys.length > 0) {
    const name = API_KEY_HEADER;
    const legacy = { type: 'apiKey', in: 'header', name };
    schemes.push(['apiKey', { apiKeySecurityScheme: { location: 'header', name } }, legacy]);
  }
  for (const { name, issuer, jwks } of jwt) {
    const [kind, type, fields] = jwks
      ? ['httpAuthSecurityScheme', 'http', { scheme: 'Bearer', bearerFormat: 'JWT' }]
      : ['openIdConnectSecurityScheme', 'openIdConnect', { openIdConnectUrl: openIdConfigurationUrl(issuer) }];
    schemes.push([name, { [kind]: fields }, { type, ...fields }]);
  }
  // With no field at all, the official SDKs would leave the scheme out of what they sign.
  const description = 'A client certificate';
  if (mtls) schemes.push(['mtls', { mtlsSecurityScheme: { description } }, { type: 'mutualTLS', description }]);
  return schemes;
}

/** What a card says about security, from the very settings that are enforced. Any one scheme is enough. */
export function declareSecurity(settings: AuthSettings, withLegacy: boolean) {
  const schemes = schemesOf(settings);
  const requirements = (scopes: string[]) => {
    const list = [...new Set([...settings.scopes.all, ...scopes])];
    return {
      securityRequirements: schemes.map(([name]) => ({ schemes: { [name]: list.length > 0 ? { list } : {} } })),
      ...(withLegacy && { security: schemes.map(([name]) => ({ [name]: list })) }),
    };
  };
  const operations = operationScopes(settings.scopes);
  const description = 'The scopes that each operation needs, beside those of securityRequirements.';
  return {
    card: {
      securitySchemes: Object.fromEntries(
        schemes.map(([name, current, legacy]) => [name, { ...current, ...(withLegacy && legacy) }]),
      ),
      ...requirements([]),
    },
    skill(id: string): object {
      const scopes = skillScopes(settings.scopes, id);
      return scopes.length > 0 ? requirements(scopes) : {};
    },
    extensions: Object.keys(operations).length > 0 ? [{ uri: SCOPES_EXTENSION, description, params: operations }] : [],
  };
}
