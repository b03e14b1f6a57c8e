import type { Span } from './capture.js';
import type { Effect, FindingCode } from './codes.js';
import type { SourceType } from './source-type.js';

export type Verdict = 'verified' | 'quoted' | 'unverified' | 'rejected';

export type QuoteMatch = 'exact' | 'normalized' | 'located' | 'elided' | 'altered' | 'not_found' | 'unchecked';

/** Where something stands in the input. `start` and `end` are offsets in the answer text; `line` counts from 1. */
export interface Location extends Partial<Span> {
  file?: string;
  line?: number;
}

/** What a check saw, before the policy gives it an effect. */
export interface Observation {
  code: FindingCode;
  message: string;
  /** The index in the claim's `sources` of the source that it is about. */
  source?: number;
  /** The field that it is about, such as `sources[0].retrieved_at`. */
  path?: string;
  /** For a finding of the chain of custody: the name of the hop that it is about, and its id among `custody.hops`. */
  hop?: string;
  hop_id?: string;
}

export interface Finding extends Observation, Pick<Location, 'file' | 'line'> {
  /** `warning` for a flag, `error` for a finding that keeps the claim from passing. */
  severity: 'error' | 'warning';
  effect: Effect;
}

export interface Support {
  label: 'supported' | 'unsupported' | 'contradicted';
  /** The calibrated probability of `supported`. */
  score: number;
}

/** A stretch of a capture's text. */
export interface Passage extends Span {
  text: string;
  page?: number;
}

/** The source's own words where the quote matched; for `altered`, the nearest passage. */
export interface QuoteReport extends Partial<Passage> {
  match: QuoteMatch;
  /** The quote as the citation gave it, where that differs from `text`. */
  cited?: string;
  /** For `elided`: the words that each ellipsis left out. */
  omitted?: string[];
}

export interface SourceReport {
  url: string;
  quote: QuoteReport;
  title?: string;
  publisher?: string;
  publication_date?: string | null;
  retrieved_at?: string;
  source_type?: SourceType;
  /** The digest of the capture that the offsets point into. */
  capture?: string;
  /** The passages that the judge read. */
  evidence?: Passage[];
}

export interface ClaimReport {
  claim: string;
  verdict: Verdict;
  flagged: boolean;
  support: Support | null;
  sources: SourceReport[];
  findings: Finding[];
  /** The id of the envelope that made the claim. */
  envelope?: string;
  /** The claim is a sentence of the answer text that no envelope makes word for word. These follow the envelopes. */
  in_answer?: true;
  /** A reviewer accepted the failure. The verdict stands, and the claim does not fail the run. */
  exception?: { reason: string; by?: string };
  location?: Location;
}

/** Text of an answer that is not a claim. */
export interface Skipped extends Location {
  text: string;
  reason: string;
}

export type Summary = Record<'claims' | Verdict | 'flagged', number> & { excepted?: number };

/** One agent that a report's claims passed through. */
export interface CustodyHop {
  /** For a signed hop, the id of its receipt. */
  id: string;
  /** The name that it gives itself. Only `key` says who it is. */
  agent: string;
  signed: boolean;
  /** Whether the operator trusts its key. */
  trusted: boolean;
  key?: string;
  signed_at?: string;
  /** For an unsigned hop: the agent whose receipt tells of it. There is only that agent's word for what it did. */
  reported_by?: string;
  /** The ids of the hops that it received from. */
  parents: string[];
  /** What it did wrong. The findings with its `hop_id` tell more. */
  faults: FindingCode[];
  /** The envelopes that it left out or reworded, and said so. */
  declared?: { action: 'unused' | 'revised'; envelope: string; as?: string }[];
}

export interface Report {
  summary: Summary;
  /** One entry for each input claim, in input order, malformed ones too. */
  claims: ClaimReport[];
  skipped?: Skipped[];
  /** Each hop stands after its parents. */
  custody?: { hops: CustodyHop[] };
}
