import { Message, type SendMessageRequest, type Task, TaskState } from '@a2a-js/sdk';
import type { AgentExecutor, RequestContext } from '@a2a-js/sdk/server';
import { parcelOf, partsOf } from '../a2a/parts.js';
import { type WrapOptions, wrapExecutor } from '../a2a/wrap-executor.js';
import type { Emission, Hop, SendOptions } from '../contract/hop.js';
import type { Parcel } from '../contract/parcel.js';
import { EXTENSION_URI } from '../contract/recognise.js';
import { alters } from '../custody/compare.js';
import { idOf } from '../custody/digest.js';
import { envelopesIn } from '../custody/envelopes-in.js';
import { fingerprintOf } from '../custody/fingerprint.js';
import { keeperOf } from './records/keeper.js';
import { createVerifier, type Verifier, type VerifierOptions } from './verifier.js';

export { ArtifactCollector, collect } from '../a2a/collector.js';
export * from '../a2a/parts.js';
export { type Citations, citationsOf } from '../a2a/wrap-executor.js';

export interface CitationOptions extends VerifierOptions, Pick<WrapOptions, 'onAnswer'> {
  /** The name that the agent's receipts carry. Default `agent`. */
  agent?: string;
  /** A verifier to share, or one for each request, in place of the options for making one. */
  verifier?: Verifier | ((request: RequestContext) => Verifier | Promise<Verifier>);
  /** Stops the checks of a request that is cancelled, such as `abortSignal` of `citewire/host`. */
  signal?: (request: RequestContext) => AbortSignal;
}

/**
 * Adds citations to an executor of the official SDK. Envelopes are verified on receipt. On the way out they are
 * attached, compared with those received, and checked against the answer's text, and the result is signed.
 */
export function withCitations(executor: AgentExecutor, options: CitationOptions = {}): AgentExecutor {
  const { agent = 'agent', verifier, signal, onAnswer } = options;
  let own: Promise<Verifier> | undefined;
  const verifierFor = (request: RequestContext) => {
    if (verifier) return typeof verifier === 'function' ? verifier(request) : verifier;
    own ??= createVerifier(options);
    return own;
  };
  // An agent that publishes and fetches references in its own way keeps to that.
  const evidenceFor = (request: RequestContext) =>
    options.publish || options.fetchReference ? undefined : keeperOf(request)?.evidence;
  return wrapExecutor(executor, {
    async onAnswer(emission, request) {
      await onAnswer?.(emission, request);
      // Last, so that nothing can fail or take long between recording an answer and publishing it.
      await keeperOf(request)?.keep(emission);
    },
    async openHop(request) {
      const { tenant = '', user } = request.context;
      const caller = JSON.stringify([tenant, user?.userName]);
      return (await verifierFor(request)).hop({
        agent,
        taskId: request.taskId,
        caller,
        signal: signal?.(request),
        ...evidenceFor(request),
        keyring: keeperOf(request)?.keyring,
      });
    },
  });
}

export interface HandOffOptions extends SendOptions {
  /** The other agent's name, shown in the chain if it signs nothing. */
  to?: string;
  /** More fields of the message, such as `contextId` or `referenceTaskIds`. */
  message?: Partial<Message>;
  signal?: AbortSignal;
}

/** What `handOff` needs of a client. Those of the official SDK and of `citewire/host` have it. */
export interface MessageSender {
  sendMessage(request: SendMessageRequest, options?: { signal?: AbortSignal }): Promise<Task | Message>;
}

/** A task that pauses or fails has not answered, so it has dropped nothing. It still answers for what it has edited. */
function answers(reply: Task | Message, sent: Emission): boolean {
  if ('messageId' in reply || reply.status?.state === TaskState.TASK_STATE_COMPLETED) return true;
  const printsOf = ({ data }: Parcel) =>
    new Map(envelopesIn(data).map((each) => [idOf(each) ?? '', fingerprintOf(each)]));
  const [was, is] = [printsOf(sent), printsOf(parcelOf(reply))];
  return alters({ before: [...was.keys()], after: [...is.keys()], fingerprints: new Map([...was, ...is]) });
}

/** Sends a hop's envelopes to another agent, and takes its answer back into the hop, where `check` or `answer` verifies it. */
export async function handOff(hop: Hop, client: MessageSender, options: HandOffOptions): Promise<Task | Message> {
  const sent = await hop.send(options);
  const blank = Message.fromJSON({ messageId: sent.messageId, role: 'ROLE_USER', extensions: [EXTENSION_URI] });
  const message = { ...blank, ...options.message, messageId: blank.messageId, parts: partsOf(sent) };
  const reply = await client.sendMessage(
    { tenant: '', message, configuration: undefined, metadata: undefined },
    { signal: options.signal },
  );
  await hop.receive(parcelOf(reply), { from: options.to, inReplyTo: answers(reply, sent) ? sent : undefined });
  return reply;
}
