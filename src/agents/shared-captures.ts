import type { Capture } from '../contract/capture.js';
import { sourceKey } from '../contract/url.js';
import type { SourceLookup, SourceResolver } from '../verify/source-resolver.js';

/**
 * The captures that the agents of one process share. Each is shared only while the task that retrieved it runs: kept
 * longer, it would fill memory, and would speak for a file that has since been edited.
 */
export class SharedCaptures implements SourceResolver {
  readonly #held = new Set<readonly Capture[]>();

  /** Returns the function that ends the sharing. */
  share(captures: readonly Capture[]): () => void {
    this.#held.add(captures);
    return () => void this.#held.delete(captures);
  }

  async resolve({ url }: { url: string }): Promise<SourceLookup> {
    const key = sourceKey(url);
    const matching = [...this.#held].flat().filter((capture) => sourceKey(capture.url) === key);
    const captures = [...new Map(matching.map((capture) => [capture.sha256, capture])).values()];
    return captures.length > 0 ? { status: 'found', captures, live: false } : { status: 'never_retrieved' };
  }
}
