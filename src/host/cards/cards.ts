import { hash } from 'node:crypto';
import type { Directory } from '../auth/directory.js';
import type { Exchange } from '../bindings/exchange.js';
import type { Route } from '../feature.js';
import { type CardSetting, composeCard, type Edition } from './compose.js';
import type { SigningKey } from './keys.js';

export const CARD_PATH = '/.well-known/agent-card.json';
const KEYS_PATH = '/.well-known/agent-card-keys.json';

/** A document ready to send. */
interface Served {
  readonly json: string;
  readonly etag: string;
  readonly modified: string;
}

function served(value: object): Served {
  const json = JSON.stringify(value);
  return { json, etag: `"${hash('sha256', json, 'base64url')}"`, modified: new Date().toUTCString() };
}

function serve(exchange: Exchange, { json, etag, modified }: Served): void {
  const headers = { etag, 'last-modified': modified, 'cache-control': 'max-age=60', vary: 'A2A-Version' };
  const { 'if-none-match': tags, 'if-modified-since': since } = exchange.headers;
  const isFresh = tags === undefined ? since === modified : tags === '*' || tags.includes(etag);
  if (isFresh) exchange.response.writeHead(304, headers).end();
  else exchange.send(200, 'application/json', json, headers);
}

export const agentPath = (tenant: string, agent: string) => `${tenant && `/tenants/${tenant}`}/agents/${agent}`;

/** The cards of a host's agents. Each is composed and signed once, when it is first asked for. */
export class Cards {
  readonly #made = new Map<string, Promise<Served>>();

  constructor(
    private readonly directory: Directory,
    private readonly keys: readonly SigningKey[],
    private readonly setting: () => CardSetting,
  ) {}

  get routes(): Route[] {
    const keySet = served({ keys: this.keys.map(({ jwk }) => jwk) });
    const open = { method: 'GET', access: 'public' } as const;
    const card: Route['handle'] = async (exchange, { identity, agent }) => {
      const asked = String(exchange.headers['a2a-version'] || '0.3');
      serve(exchange, await this.of(identity.tenant, agent, asked.startsWith('0.') ? '0.3' : '1.0'));
    };
    return [
      { ...open, path: CARD_PATH, handle: card },
      ...(this.keys.length > 0 ? [{ ...open, path: KEYS_PATH, handle: (to: Exchange) => serve(to, keySet) }] : []),
    ];
  }

  of(tenant: string, name: string | undefined, edition: Edition): Promise<Served> {
    const agent = this.directory.agent(tenant, name);
    const path = agentPath(tenant, agent.name);
    const make = async () => {
      const setting = this.setting();
      const address = { url: setting.origin + path, tenant: this.directory.fieldFor(tenant, agent) };
      const card = composeCard(agent, address, edition, setting);
      if (this.keys.length === 0) return served(card);
      return served(await (await import('./signature.js')).signCard(card, this.keys, setting.origin + KEYS_PATH));
    };
    const key = `${path} ${edition}`;
    return this.#made.getOrInsertComputed(key, () => make());
  }
}
