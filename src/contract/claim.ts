import type { CaptureInit } from './capture.js';
import type { Parcel } from './parcel.js';
import type { Location, Observation, Skipped } from './report.js';
import type { SourceType } from './source-type.js';

/** A claim's pointer to one source. Rules apply only to the fields that it carries. */
export interface Citation {
  /** As cited. For a provider's document with no URL, its file name, title or id. */
  url: string;
  /** Where the source is looked up, if not at `url`: a relative link made absolute. */
  address?: string;
  /** Words said to stand verbatim in the source. Without them, the judge looks for the passage. */
  quote?: string;
  /** The same quote was given to several of the claim's sources, and need stand in only one. */
  shared?: boolean;
  title?: string;
  publisher?: string;
  publication_date?: string | null;
  retrieved_at?: string;
  source_type?: SourceType;
  /** The URL is a provider's redirect that hides the real source. It is not fetched unless the operator asks. */
  opaque?: boolean;
}

/** The looser kind of claim that Markdown, claim lists and provider responses make. */
export interface Claim {
  claim: string;
  citations: Citation[];
  confidence?: number;
  location?: Location;
  /** What the importer saw, such as a marker with no target or a row that it could not read. */
  observations?: Observation[];
}

/** Something offered as an envelope. It is validated by the verifier, so that a malformed one gets a verdict too. */
export interface OfferedEnvelope {
  envelope: unknown;
  location?: Location;
}

/** All that one input asks to have checked. */
export interface Submission {
  /** In input order. */
  claims: (Claim | OfferedEnvelope)[];
  /**
   * The claims of the prose that stands beside the envelopes, one for each factual sentence. Each must match an
   * envelope, or bring citations of its own.
   */
  answerClaims?: Claim[];
  /** The answer text that locations point into. */
  answer?: string;
  /** Source text that came inside the input. It proves nothing unless the operator vouches for it. */
  carried?: CaptureInit[];
  skipped?: Skipped[];
}

/** A submission, with the parcels that it came in. */
export interface Delivery extends Submission {
  /** The A2A messages, tasks and lists in the input that carry receipts or captures. */
  parcels?: Parcel[];
}
