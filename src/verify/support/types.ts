import type { Capture, Span } from '../../contract/capture.js';
import type { Observation, Support } from '../../contract/report.js';

/** One source that a claim rests on. */
export interface Evidence {
  capture: Capture;
  /** Where the quote matched. Without it, the passages that bear on the claim may be anywhere in the capture. */
  span?: Span;
}

/** Whose work something is, so that a busy judge can be fair, and how to call it off. */
export interface Work {
  signal?: AbortSignal;
  caller?: string;
}

export interface SupportRequest extends Work {
  claim: string;
  evidence: Evidence[];
  /** The policy's lowest score for `verified`. Without it, the judge's own default holds. */
  minSupport?: number;
}

export interface SupportResult {
  /** Null where nothing could be judged. */
  support: Support | null;
  /** Empty only if the evidence supports the whole claim. `source` is an index into the request's evidence. */
  observations: Observation[];
  /** For each piece of evidence, the passages that were read, the most relevant first. */
  passages: Span[][];
}

/** Decides whether evidence supports a claim. A judge that cannot run throws: that is never a pass. */
export interface Judge {
  /** Names the model and its settings, for caches and records. */
  readonly id: string;
  judge(request: SupportRequest): Promise<SupportResult>;
}
