import { CitewireError, messageOf } from '../../contract/errors.js';
import type { Unreadable } from '../docs/docs-index.js';
import type { Retrieved } from './candidates.js';
import type { Turn } from './follow-up.js';

export interface Findings {
  retrieved: Retrieved[];
  unreadable: Unreadable[];
}

/** One MCP server, as the research agent uses it. */
export interface Searcher {
  readonly name: string;
  /** `earlier` is the text of earlier citations, whose passages are wanted again. */
  search(question: string, earlier: string, signal: AbortSignal): Promise<Findings>;
  close(): Promise<void>;
}

const LONGEST_EARLIER = 1000;

/** Searches every server. One that fails is reported and stops nothing, unless all fail. */
export async function retrieve(
  searchers: Searcher[],
  { question, claims }: Turn,
  signal: AbortSignal,
): Promise<Findings> {
  const earlier = claims.join(' ').slice(0, LONGEST_EARLIER);
  const results = await Promise.allSettled(searchers.map((searcher) => searcher.search(question, earlier, signal)));
  signal.throwIfAborted();
  const unreadable = results.flatMap((result, at) =>
    result.status === 'fulfilled'
      ? result.value.unreadable
      : { source: searchers[at]?.name as string, reason: messageOf(result.reason) },
  );
  // "No answer" would be untrue of sources that were never searched.
  if (results.every(({ status }) => status === 'rejected')) {
    const reasons = unreadable.map(({ source, reason }) => `Cannot search ${source}. ${reason}`);
    throw new CitewireError('source_unavailable', reasons.join('\n'));
  }
  const retrieved = results.flatMap((result) => (result.status === 'fulfilled' ? result.value.retrieved : []));
  return { retrieved, unreadable };
}
