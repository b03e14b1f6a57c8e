import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import {
  DefaultRequestHandler,
  type ExecutionEventBus,
  InMemoryTaskStore,
  type RequestContext,
} from '@a2a-js/sdk/server';
import { jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import { A2AService, grpcService } from '@a2a-js/sdk/server/grpc';
import { Server, ServerCredentials } from '@grpc/grpc-js';
import express from 'express';

/** What a test's agent can do in one turn. Parts are wire JSON. */
function turnOf(request: RequestContext, bus: ExecutionEventBus) {
  const { taskId, contextId, userMessage } = request;
  const message = (parts: object[]) => ({ messageId: crypto.randomUUID(), role: 'ROLE_AGENT', contextId, parts });
  const fresh = Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_SUBMITTED' } });
  const turn = {
    request,
    parts: (Message.toJSON(userMessage) as { parts: object[] }).parts,
    open: () => bus.publish({ kind: 'task', data: request.task ?? { ...fresh, history: [userMessage] } }),
    reply: (parts: object[]) => bus.publish({ kind: 'message', data: Message.fromJSON(message(parts)) }),
    chunk(parts: object[], { artifactId = 'answer', ...rest }: Record<string, unknown> = {}) {
      const update = { taskId, contextId, artifact: { artifactId, parts }, ...rest };
      bus.publish({ kind: 'artifactUpdate', data: TaskArtifactUpdateEvent.fromJSON(update) });
    },
    status(state: string, parts?: object[], metadata?: object) {
      const status = { state: `TASK_STATE_${state}`, message: parts && message(parts) };
      const data = TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status, metadata });
      bus.publish({ kind: 'statusUpdate', data });
    },
    answer(parts: object[]) {
      turn.open();
      turn.chunk(parts, { lastChunk: true });
      turn.status('COMPLETED');
    },
  };
  return turn;
}

/** An agent on the official SDK's own request handler and Express routes, with no citewire code in it. */
export async function stockAgent(
  work: (turn: ReturnType<typeof turnOf>) => unknown,
  options: Record<string, ReturnType<typeof JSON.parse>> = {},
) {
  const { binding = 'JSONRPC', version = '1.0', streaming = true, before, cancel } = options;
  const app = express();
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const common = {
    name: 'stock-agent',
    description: 'Knows nothing of citations.',
    version: '2.1.0',
    capabilities: { streaming },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [{ id: 'work', name: 'Work', description: 'Works.', tags: ['work'] }],
    ...options.card,
  };
  const grpc = new Server();
  const bind = promisify(grpc.bindAsync.bind(grpc));
  const address =
    binding === 'GRPC' ? `127.0.0.1:${await bind('127.0.0.1:0', ServerCredentials.createInsecure())}` : url;
  const card = {
    ...common,
    supportedInterfaces: [{ url: address, protocolBinding: binding, protocolVersion: version }],
  };
  const turns = new Map();
  const requestHandler = new DefaultRequestHandler(
    AgentCard.fromJSON(card),
    new InMemoryTaskStore(),
    {
      async execute(request, bus) {
        turns.set(request.taskId, request);
        await work(turnOf(request, bus));
        bus.finished();
      },
      async cancelTask(id, bus) {
        await cancel?.(turnOf(turns.get(id), bus));
      },
    },
    undefined,
    undefined,
    undefined,
    async () => AgentCard.fromJSON({ ...card, ...options.extended }),
  );
  const legacy = { ...common, url, protocolVersion: '0.3.0', preferredTransport: binding };
  app.get('/.well-known/agent-card.json', (_, response) => void response.json(version === '0.3' ? legacy : card));
  if (before) app.use(express.json(), before);
  const routes = { requestHandler, userBuilder: UserBuilder.noAuthentication, legacyCompat: { enabled: true } };
  app.use((binding === 'JSONRPC' ? jsonRpcHandler : restHandler)(routes));
  grpc.addService(A2AService, grpcService(routes as never));
  const close = () => {
    grpc.forceShutdown();
    server.close();
    server.closeAllConnections();
  };
  return { url, server, close };
}
