import type { Capture } from '../contract/capture.js';
import type { Citation } from '../contract/claim.js';

export type SourceLookup =
  /**
   * `live` means read just now from the source itself, which may have changed since the citation was made.
   * `unconfirmed` holds the captures so marked, once they are set apart.
   */
  | { status: 'found'; captures: Capture[]; live: boolean; unconfirmed?: Capture[] }
  | { status: 'unavailable'; reason: string }
  | { status: 'never_retrieved' };

export interface ResolveOptions {
  signal?: AbortSignal;
  /** A trusted capture came with the claim, so only what is at hand is wanted, and nothing from the network. */
  noFetch?: boolean;
}

/**
 * Finds the text of a cited source. What it returns is trusted: it read the source itself, or the operator supplied
 * it. A source that cannot be had is a result, not an exception. The verifier asks once for each source in a call.
 */
export interface SourceResolver {
  resolve(citation: Pick<Citation, 'url' | 'opaque'>, options?: ResolveOptions): Promise<SourceLookup>;
}
