import type { Observation } from '../../contract/report.js';
import type { Consulted } from '../consult.js';
import type { Policy } from '../policy.js';
import type { Subject } from '../subject.js';

export interface CheckContext {
  policy: Policy;
  now: number;
}

/** A rule about a claim as a whole. */
export type ClaimCheck = (subject: Subject, context: CheckContext) => Observation | undefined;

/** A rule about one of a claim's sources. */
export type SourceCheck = (source: Consulted, context: CheckContext) => Observation | undefined;
