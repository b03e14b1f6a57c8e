import { Part, Role, TaskState } from '@a2a-js/sdk';
import type { AgentExecutor, RequestContext } from '@a2a-js/sdk/server';
import type { LanguageModel } from 'ai';
import { envelopesOf, parcelOf, partsOf, textOf } from '../../a2a/parts.js';
import { handOff, type MessageSender } from '../../api/a2a.js';
import { keeperOf } from '../../api/records/keeper.js';
import type { Verifier } from '../../api/verifier.js';
import type { Capture } from '../../contract/capture.js';
import { CitewireError } from '../../contract/errors.js';
import type { Hop } from '../../contract/hop.js';
import { EXTENSION_URI } from '../../contract/recognise.js';
import { escapeMarkdown } from '../../formats/export/markdown-text.js';
import type { ResearchNote } from '../answer.js';
import type { Models } from '../models.js';
import type { SharedCaptures } from '../shared-captures.js';
import { callerOf, type Outcome, refusal, type Say, taskExecutor } from '../task-executor.js';
import { assess } from './assess.js';
import { extractClaims, writeClaims } from './claims.js';
import { questionOf } from './conversation.js';
import { readClosely } from './read-closely.js';
import { retrieve, type Searcher } from './retrieve.js';

export interface ResearchSettings {
  searchers: Searcher[];
  reranker: Models['reranker'];
  reader: Models['reader'];
  verifier: Verifier;
  shared: SharedCaptures;
  model?: LanguageModel;
  maxClaims: number;
  /** Finds the writer by its Agent Card. */
  writer(request: RequestContext): Promise<MessageSender>;
  onCaptures?(taskId: string, captures: Capture[]): void;
}

const NO_ANSWER = 'The documents hold no answer to this question.';

/** Has the writer write up the hop's envelopes. */
async function writeUp(hop: Hop, question: string, writer: MessageSender, signal: AbortSignal) {
  const text = `Write a cited answer to this question: ${question}`;
  const reply = await handOff(hop, writer, { text, to: 'writer', signal });
  if ('messageId' in reply) return { text: textOf(reply.parts) };
  const { state, message } = reply.status ?? {};
  if (state !== TaskState.TASK_STATE_COMPLETED && reply.artifacts.length === 0) {
    throw new CitewireError('agent_failed', `The writer gave no answer. ${textOf(message?.parts ?? [])}`.trim());
  }
  return { text: parcelOf(reply).text, writerTaskId: reply.id };
}

/** Puts sentences at the end of an answer's text, before its list of sources. */
function withSentences(text: string, sentences: string[]): string {
  const list = text.lastIndexOf('\n\nSources:\n');
  const at = list < 0 ? text.length : list;
  return [text.slice(0, at), ...sentences.map(escapeMarkdown)].filter(Boolean).join('\n\n') + text.slice(at);
}

async function research(
  request: RequestContext,
  settings: ResearchSettings,
  signal: AbortSignal,
  say: Say,
): Promise<Outcome> {
  const { searchers, reranker, reader, verifier, shared, model, maxClaims } = settings;
  const { taskId, userMessage, task } = request;
  const caller = callerOf(request);
  const keeper = keeperOf(request);
  const turn = await questionOf(request);
  if ('state' in turn) return turn;
  const { question } = turn;
  if (!/[\p{L}\p{N}]/u.test(question)) return refusal('There is no question. Give it as text.');
  if (searchers.length === 0) return refusal('This agent has nothing to search. Start it with --docs or --mcp.');

  say('Searching');
  const [hop, { retrieved, unreadable }] = await Promise.all([
    verifier.hop({ agent: 'research', taskId, caller, signal, ...keeper?.evidence, ...{ keyring: keeper?.keyring } }),
    retrieve(searchers, turn, signal),
  ]);
  // A message may bring a citation request, and envelopes to be written up with those found here.
  const earlier = task?.history.filter(
    ({ role, messageId }) => role === Role.ROLE_USER && messageId !== userMessage.messageId,
  );
  for (const message of [...(earlier ?? []), userMessage]) await hop.receive(parcelOf(message));

  const release = shared.share([...new Set(retrieved.map(({ capture }) => capture))]);
  try {
    const assessments = await assess(question, retrieved, reranker, { signal, caller });
    // Even a question that needs no reader waits for it, so that the first run leaves nothing for a later one to download.
    if (!model) await reader.warm();
    else say('Asking the language model');
    const { envelopes, uncited } = model
      ? await writeClaims(question, assessments, { model, verifier, signal, caller })
      : extractClaims(await readClosely(question, assessments, reader, { signal, caller }), maxClaims, verifier.policy);
    for (const envelope of envelopes) hop.add(envelope);

    const note: ResearchNote = { citewire: 'research', version: 1, question, unreadable };
    const hasEnvelopes = envelopes.length > 0 || envelopesOf(userMessage).length > 0;
    if (!hasEnvelopes && uncited.length === 0) {
      return { state: 'COMPLETED', message: [{ text: NO_ANSWER }, { data: note }] };
    }
    if (hasEnvelopes)
      say(`Sending ${hop.envelopes.length === 1 ? '1 claim' : `${hop.envelopes.length} claims`} to the writer`);
    const { text, writerTaskId } = hasEnvelopes
      ? await writeUp(hop, question, await settings.writer(request), signal)
      : { text: '' };
    // The writer may be somebody else's agent, so what it wrote is checked here too.
    const emission = await hop.answer({ text: withSentences(text, uncited) });
    await keeper?.keep(emission);
    settings.onCaptures?.(taskId, emission.captures);
    const parts = partsOf(emission).map((part) => Part.toJSON(part) as object);
    return {
      state: hop.rejects(emission.report) ? 'REJECTED' : 'COMPLETED',
      artifact: { name: 'answer', parts, extensions: [EXTENSION_URI] },
      message: [{ data: { ...note, ...(writerTaskId && { writerTaskId }) } }],
    };
  } finally {
    release();
  }
}

/** Searches, builds an envelope for each claim, hands them to the writer, and answers with what the writer wrote. */
export function researchAgent(settings: ResearchSettings): AgentExecutor {
  return taskExecutor((request, signal, say) => research(request, settings, signal, say));
}
