import { AgentCard, Message } from '@a2a-js/sdk';
import { AgentEvent, type AgentExecutor, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import { CITATION_EXTENSION, citationsOf, withCitations } from 'citewire/a2a';
import express from 'express';

const summariser: AgentExecutor = {
  async execute(request, bus) {
    const text = citationsOf(request)
      .envelopes.map(({ claim }) => claim)
      .join(' ');
    bus.publish(
      AgentEvent.message(Message.fromJSON({ messageId: crypto.randomUUID(), role: 'ROLE_AGENT', parts: [{ text }] })),
    );
    bus.finished();
  },
  async cancelTask() {},
};

// All that citations take: this wrapper, and the extension in the card.
const executor = withCitations(summariser, { agent: 'summariser', sources: 'examples/docs' });
const capabilities = { extensions: [CITATION_EXTENSION] };

const port = Number(process.env.PORT ?? 4100);
const url = `http://127.0.0.1:${port}`;
const supportedInterfaces = [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }];
const card = AgentCard.fromJSON({ name: 'Summariser', version: '1', capabilities, supportedInterfaces });
const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
express()
  .use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }))
  .use(jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))
  .listen(port, '127.0.0.1', () => console.log(url));
