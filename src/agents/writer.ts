import type { AgentExecutor } from '@a2a-js/sdk/server';
import { citationsOf, withCitations } from '../api/a2a.js';
import type { Verifier } from '../api/verifier.js';
import { renderAnswer } from '../formats/export/markdown.js';
import { abortSignal } from '../host/index.js';
import { refusal, taskExecutor } from './task-executor.js';

/** Writes up the envelopes that it is sent. The wrapper verifies them first, and attaches them to the artifact. */
export function writerAgent(verifier: Verifier): AgentExecutor {
  const write = taskExecutor(async (request) => {
    const { received } = citationsOf(request);
    if (received.claims.length === 0) {
      return refusal('The message holds no citation envelopes. Send each one as a data part beside the text.');
    }
    const parts = [{ text: renderAnswer(received), mediaType: 'text/markdown' }];
    return { state: 'COMPLETED', artifact: { name: 'answer', parts } };
  });
  return withCitations(write, { agent: 'writer', verifier, signal: abortSignal });
}
