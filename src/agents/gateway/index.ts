import { AgentCard, type Task } from '@a2a-js/sdk';
import type { AgentExecutionEvent, AgentExecutor, RequestContext } from '@a2a-js/sdk/server';
import { CITATION_EXTENSION, type CitationOptions, citationsOf, withCitations } from '../../api/a2a.js';
import type { Verifier } from '../../api/verifier.js';
import { abortSignal, type ConnectOptions, connect, type ErrorListener, type HostedAgent } from '../../host/index.js';
import { Relay } from './relay.js';
import { Upstream } from './upstream.js';

export interface GatewayOptions extends Pick<CitationOptions, 'onAnswer'> {
  /** The upstream agent's address, or that of its card. */
  url: string;
  verifier: Verifier;
  /** The name that the gateway's receipts carry. Default `gateway`. */
  agent?: string;
  /** How to reach the upstream. Its credentials go here, and a caller's are never passed on. */
  upstream?: ConnectOptions;
  /** The upstream writes only text, so an answer with no envelope at all has not dropped those that it was sent. */
  textOnly?: boolean;
  /** Serve the upstream's extended card too, if it has one. The host must then have `auth`. */
  extendedCard?: boolean;
  /** Hears why the upstream could not be reached, which callers are not told. */
  onError?: ErrorListener;
}

/** The upstream's card, with the extension. How to authenticate is the gateway's own affair. */
function cardFor(card: AgentCard): object {
  const others = (card.capabilities?.extensions ?? []).filter(({ uri }) => uri !== CITATION_EXTENSION.uri);
  const withJson = (modes: string[] = []) => [...new Set([...modes, 'application/json'])];
  return AgentCard.toJSON({
    ...card,
    capabilities: { streaming: card.capabilities?.streaming ?? false, extensions: [...others, CITATION_EXTENSION] },
    defaultInputModes: withJson(card.defaultInputModes),
    defaultOutputModes: withJson(card.defaultOutputModes),
    securitySchemes: {},
    securityRequirements: [],
    skills: card.skills.map((skill) => ({ ...skill, securityRequirements: [] })),
  }) as object;
}

/** An agent for `startHost` that stands in front of another, and verifies and signs what passes in both directions. */
export async function createGateway(options: GatewayOptions): Promise<HostedAgent> {
  const { verifier, agent = 'gateway', onAnswer } = options;
  const upstream = new Upstream(await connect(options.url, options.upstream));
  const signedStatuses = new WeakMap<RequestContext, AgentExecutionEvent | undefined>();
  const relays = new Map<string, Relay>();
  const checked = withCitations(
    {
      async execute(request, bus) {
        const relay = new Relay(upstream, citationsOf(request), request, bus, options);
        relays.set(request.taskId, relay);
        try {
          signedStatuses.set(request, await relay.run());
        } finally {
          // A follow-up may have taken the task over.
          if (relays.get(request.taskId) === relay) relays.delete(request.taskId);
        }
      },
      async cancelTask() {},
    },
    { agent, verifier, onAnswer, signal: abortSignal },
  );
  const executor: AgentExecutor = {
    async execute(request, bus) {
      await checked.execute(request, bus);
      // The wrapper signs completed answers only, and lets no receipt through that is not its own.
      const status = signedStatuses.get(request);
      if (status) bus.publish(status);
    },
    async cancelTask(id, bus, task?: Task) {
      const relay = relays.get(id);
      await upstream.cancel(task);
      const status = relay?.cancellation();
      if (status) bus.publish(status);
    },
  };
  const extended =
    options.extendedCard && (await upstream.extendedCard().catch((error) => options.onError?.(error, {})));
  return { card: cardFor(upstream.card), ...(extended && { extendedCard: cardFor(extended) }), executor };
}
