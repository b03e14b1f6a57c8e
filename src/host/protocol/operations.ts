import {
  A2AError,
  ContentTypeNotSupportedError,
  ExtensionSupportRequiredError,
  PushNotificationNotSupportedError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import type { z } from 'zod';
import type { Agent } from '../agents.js';
import type { Engine } from '../engine/engine.js';
import type { SendRequest } from '../engine/send.js';
import type { Subscription } from '../engine/subscription.js';
import type { ErrorListener, Limits } from '../options.js';
import type { PushConfigs } from '../push/configs.js';
import { admit, type Call, type Incoming } from './admit.js';
import { publicError, Refusal } from './errors.js';
import { parseRequest, requests } from './requests.js';

export interface Services {
  readonly agents: ReadonlyMap<string, Agent>;
  readonly engine: Engine;
  readonly limits: Limits;
  readonly onError: ErrorListener;
  /** Set by the feature that delivers push notifications. */
  push?: PushConfigs | undefined;
  /** An agent's extended card as wire JSON. */
  extendedCard(call: Call): Promise<string>;
}

/** The response as wire JSON, or a stream's responses in groups. A stream is read only as fast as it can be sent. */
type Result = string | AsyncGenerator<string[], void>;

export interface Outcome {
  readonly result: Result;
  /** The extensions to echo. For a stream, read it after the first response, by when the executor has had its say. */
  extensions(): readonly string[];
}

/** What a binding is given: all of the protocol. It rejects only with errors that a caller may see. */
export type Dispatch = (incoming: Incoming) => Promise<Outcome>;

interface Handling extends Pick<Services, 'extendedCard'> {
  engine: Engine;
  push: PushConfigs | undefined;
  call: Call;
  /** Ties a subscription to the caller's connection. */
  hold(subscription: Subscription): Subscription;
}

function operation<Request>(
  schema: z.ZodType<Request>,
  run: (handling: Handling, request: Request) => Promise<Result>,
) {
  return (handling: Handling, params: unknown, limits: Limits) =>
    run(handling, parseRequest(schema, params, limits.nesting));
}

function acceptsMediaType({ card }: Agent, mediaType: string): boolean {
  const essence = (type: string) => type.replace(/\s*;.*/s, '').toLowerCase();
  const modes = [...card.defaultInputModes, ...card.skills.flatMap((skill) => skill.inputModes)].map(essence);
  const type = essence(mediaType);
  return [type, type.replace(/\/.*/s, '/*'), '*/*'].some((mode) => modes.includes(mode));
}

function checkSend({ agent, context }: Call, { message }: SendRequest): void {
  for (const { uri, required } of agent.card.capabilities?.extensions ?? []) {
    if (required && !context.requestedExtensions?.includes(uri)) {
      throw new ExtensionSupportRequiredError(`This agent requires the extension ${uri}. Name it in A2A-Extensions.`);
    }
  }
  if (!agent.validateInputModes) return;
  const index = message.parts.findIndex(({ mediaType }) => mediaType && !acceptsMediaType(agent, mediaType));
  if (index !== -1) {
    throw new ContentTypeNotSupportedError(`message.parts[${index}].mediaType: is not among this agent's input modes`);
  }
}

function checkStreaming({ agent }: Call): void {
  if (!agent.card.capabilities?.streaming) throw new UnsupportedOperationError('This agent does not stream.');
}

async function send({ engine, push, call, hold }: Handling, request: SendRequest): Promise<Subscription> {
  checkSend(call, request);
  if (!request.configuration?.taskPushNotificationConfig) return hold(await engine.send(call, request));
  if (!push) throw new PushNotificationNotSupportedError();
  // Taken out, so that neither the task's log nor the executor ever holds the webhook's credentials.
  const { taskPushNotificationConfig, ...configuration } = request.configuration;
  const attachment = await push.attach(call, request.message.taskId, taskPushNotificationConfig);
  return hold(await engine.send(call, { ...request, configuration, attachment }));
}

function pushOperation<Request>(
  schema: z.ZodType<Request>,
  run: (push: PushConfigs, call: Call, request: Request) => Promise<string>,
) {
  return ({ push, call }: Handling, params: unknown, limits: Limits): Promise<Result> => {
    if (!push) throw new PushNotificationNotSupportedError();
    return run(push, call, parseRequest(schema, params, limits.nesting));
  };
}

const OPERATIONS = {
  SendMessage: operation(requests.send, async (handling, request) => {
    const { returnImmediately = false, historyLength } = request.configuration ?? {};
    const answer = await (await send(handling, { ...request, isBlocking: !returnImmediately })).answer(
      returnImmediately,
      historyLength,
    );
    if (answer === undefined) throw new Refusal('UNAVAILABLE', 'The connection closed before the task was at rest.');
    return answer;
  }),
  SendStreamingMessage: operation(requests.send, async (handling, request) => {
    checkStreaming(handling.call);
    return (await send(handling, request)).stream(request.configuration?.historyLength);
  }),
  SubscribeToTask: operation(requests.task, async ({ engine, call, hold }, { id }) => {
    checkStreaming(call);
    return hold(await engine.subscribe(call, id)).stream();
  }),
  GetTask: operation(requests.get, ({ engine, call }, { id, historyLength }) => engine.get(call, id, historyLength)),
  ListTasks: operation(requests.list, ({ engine, call }, request) => engine.list(call, request)),
  CancelTask: operation(requests.task, ({ engine, call }, { id }) => engine.cancel(call, id)),
  CreateTaskPushNotificationConfig: pushOperation(requests.pushCreate, (push, call, config) =>
    push.create(call, config),
  ),
  GetTaskPushNotificationConfig: pushOperation(requests.pushConfig, (push, call, key) => push.get(call, key)),
  ListTaskPushNotificationConfigs: pushOperation(requests.pushList, (push, call, page) => push.list(call, page)),
  DeleteTaskPushNotificationConfig: pushOperation(requests.pushConfig, (push, call, key) => push.delete(call, key)),
  GetExtendedAgentCard: operation(requests.any, ({ call, extendedCard }) => {
    if (!call.agent.extendedCard) throw new UnsupportedOperationError('This agent has no extended card.');
    return extendedCard(call);
  }),
};

export type Operation = keyof typeof OPERATIONS;

export function isOperation(name: string): name is Operation {
  return Object.hasOwn(OPERATIONS, name);
}

export function createDispatch({ agents, engine, limits, onError, push, extendedCard }: Services): Dispatch {
  const disclose = (error: unknown) => {
    if (!(error instanceof A2AError)) onError(error, {});
    return publicError(error);
  };
  async function* guarded(stream: AsyncGenerator<string[], void>) {
    try {
      yield* stream;
    } catch (error) {
      throw disclose(error);
    }
  }
  return async (incoming) => {
    try {
      const call = await admit(agents, incoming);
      const hold = (subscription: Subscription) => {
        incoming.onGone(() => subscription.close());
        return subscription;
      };
      const result = await OPERATIONS[incoming.operation](
        { engine, push, extendedCard, call, hold },
        incoming.params,
        limits,
      );
      return {
        result: typeof result === 'string' ? result : guarded(result),
        extensions: () => call.context.activatedExtensions ?? [],
      };
    } catch (error) {
      throw disclose(error);
    }
  };
}
