import { Message } from '@a2a-js/sdk';
import type { AgentExecutor } from '@a2a-js/sdk/server';
import { citationRequestOf, dataOf, textOf } from '../a2a/parts.js';
import { keeperOf } from '../api/records/keeper.js';
import type { Verifier } from '../api/verifier.js';
import { EXTENSION_URI, isCitationRequest, isCitewireData, looksLikeEnvelope } from '../contract/recognise.js';
import { renderAnswer } from '../formats/export/markdown.js';
import { importValue } from '../formats/import.js';
import { tighten } from '../verify/citation-request.js';
import { callerOf, refusal, taskExecutor } from './task-executor.js';

/** What a message asks to have checked. Beside data, its text is only an instruction. */
function inputOf(message: Message): unknown {
  const data = dataOf(message.parts).filter((value) => !isCitationRequest(value) && !isCitewireData(value));
  if (data.length > 0) return data.every(looksLikeEnvelope) ? Message.toJSON(message) : data;
  const onlyText = message.parts.every(({ content }) => content?.$case === 'text' || content?.$case === 'data');
  // The importer reads attached files, and takes the text of an agent's message for an answer.
  return onlyText ? textOf(message.parts) : { ...(Message.toJSON(message) as object), role: 'ROLE_AGENT' };
}

/** Checks anything that `citewire verify` reads, and answers with the marked claims and the report. */
export function verifierAgent(verifier: Verifier): AgentExecutor {
  return taskExecutor(async (request, signal) => {
    const wanted = citationRequestOf(request.userMessage);
    const policy = wanted ? tighten(verifier.policy, wanted) : verifier.policy;
    const submission = await importValue(inputOf(request.userMessage));
    const call = { policy, signal, caller: callerOf(request), keyring: keeperOf(request)?.keyring };
    const { report } = await verifier.check(submission, call);
    if (report.claims.length === 0) return refusal('The message holds no claims, so nothing was checked.');
    const parts = [
      { text: renderAnswer(report), mediaType: 'text/markdown' },
      { data: { citewire: 'report', report }, mediaType: 'application/json' },
    ];
    const refused = policy.on_rejected === 'reject' && report.summary.rejected > 0;
    return {
      state: refused ? 'REJECTED' : 'COMPLETED',
      artifact: { name: 'report', parts, extensions: [EXTENSION_URI] },
    };
  });
}
