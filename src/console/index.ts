import type { Feature, Route } from '../host/feature.js';
import type { SourceOptions } from '../sources/resolver.js';

export interface ConsoleOptions {
  /** Where a tenant's sources are read when it asks for them to be checked again. Default: public addresses only. */
  sourcesFor?(tenant: string): Promise<SourceOptions> | SourceOptions;
}

/** The web console at `/console/`, under the host's own authentication and tenants. Its code loads on the first visit. */
export function consoleFeature(options: ConsoleOptions = {}): Feature {
  return (host) => {
    const handle: Route['handle'] = async (exchange, visit) =>
      (await import('./handlers.js')).serveCaller(host, options, exchange, visit);
    return {
      routes: [
        { method: 'GET', path: /^\/console\/(?<action>view|bundle)\/(?<id>[^/]+)$/, access: 'caller', handle },
        { method: 'POST', path: /^\/console\/(?<action>recheck)\/(?<id>[^/]+)$/, access: 'caller', handle },
        {
          method: 'GET',
          path: /^\/console\/(?<name>.*)$/,
          access: 'public',
          handle: async (exchange, { params }) => (await import('./handlers.js')).sendAsset(exchange, params.name),
        },
        {
          method: 'GET',
          path: /^\/(?:console)?$/,
          access: 'public',
          handle: (exchange) =>
            exchange.send(302, 'text/plain', '', {
              location: `${exchange.path.replace(/\/(?:console)?$/, '')}/console/`,
            }),
        },
      ],
    };
  };
}
