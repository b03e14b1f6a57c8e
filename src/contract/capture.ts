import type { SourceType } from './source-type.js';

/** A range of a text in UTF-16 units, the end exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** What a reader knows about a range of a capture's text that the text alone does not say. */
export type Region = Span &
  (
    | { kind: 'heading'; level: number }
    | { kind: 'page'; number: number }
    /** One table row. `reading` restates it with the caption, and each cell beside its header, for the judge. */
    | { kind: 'table_row'; reading: string }
    /** Not the publisher's visible text. A quote from here is flagged. */
    | { kind: 'outside_main'; reason: 'hidden' | 'navigation' | 'comment' }
    /** Interrupts the running text: a page header or footer, a float, a footnote mark, a list's number. A quote may skip it. */
    | { kind: 'interruption' }
  );

/** The text of a source as it was retrieved. Separate snippets of one source are separate captures. */
export interface Capture {
  /** As retrieved: never normalised, never replaced by a redirect's target. */
  url: string;
  /** A blank line ends a block. A single line break may be mere wrapping. */
  text: string;
  /** Hex SHA-256 of the text in UTF-8. */
  sha256: string;
  retrieved_at: string;
  /** False for a snippet, a cut-off page or a paywall's teaser: a quote missing from it proves nothing. */
  complete: boolean;
  /** From a tool's listing, in a place where another page could have put it. It is a lead, and never evidence. */
  unconfirmed?: boolean;
  /** These three are null unless the source itself states them. */
  title: string | null;
  publisher: string | null;
  publication_date: string | null;
  /** Set only where it is known: `model-generated` for a tool's summary, or the operator's own word. */
  source_type?: SourceType;
  /** Other addresses of the same text: a redirect's target, the canonical URL of a saved page. */
  aliases?: string[];
  media_type?: string;
  /** Fetched from a public address with no credentials, so the whole text may travel with a claim. */
  public?: boolean;
  /** Sorted by start. Regions of different kinds may overlap. */
  regions?: Region[];
  /** The tool call that returned it. This stays with the operator and never travels in a message. */
  call?: { server?: string; tool: string; arguments: unknown };
}

/** A capture before its digest and defaults are filled in. */
export type CaptureInit = Pick<Capture, 'url' | 'text'> & Partial<Omit<Capture, 'sha256'>>;
