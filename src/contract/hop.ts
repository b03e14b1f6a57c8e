import type { Capture } from './capture.js';
import type { Envelope } from './envelope.js';
import type { Parcel } from './parcel.js';
import type { Report } from './report.js';

export interface ReceiveOptions {
  /** The name of the agent that sent the parcel, shown if it turns out to have signed nothing. */
  from?: string;
  /** The hand-off that this parcel answers. Whatever the answer lost is then laid at its sender's door. */
  inReplyTo?: Emission;
}

/** What a hop sends or answers: a parcel whose data is its envelopes, report, captures and receipts, in that order. */
export interface Emission extends Parcel {
  report: Report;
  /** The id of the hop's own receipt. */
  receipt: string;
  /** The captures that the report's offsets point into, whole. They do not all travel. */
  captures: Capture[];
}

export interface SendOptions {
  /** An instruction for the next agent. It is not checked. */
  text: string;
  /** Default: all that the hop holds. The others are declared unused for this hand-off. */
  envelopes?: Envelope[];
  /** Default: a new id. */
  messageId?: string;
}

export interface AnswerOptions {
  text: string;
  /** Envelopes that the agent wrote into its answer itself. They are compared with those that it received. */
  envelopes?: Record<string, unknown>[];
  /** The answer's A2A parts. Claims in its files and data are checked too, and envelopes found there are attached. */
  parts?: readonly unknown[];
  /** For an answer that is a message, and not the artifacts of a task. */
  messageId?: string;
  /** How much of the text has been streamed already. Marks are only added after it: with `Infinity`, all as notes at the end. */
  sent?: number;
}

/** One agent's part in one task: what it received, what it made of that, and the signed record of both. */
export interface Hop {
  /** The valid envelopes that the hop holds: those received, as revised, and those added. */
  readonly envelopes: Envelope[];
  /** Takes in a parcel. A hop that merges several agents' work calls this for each. */
  receive(parcel: Parcel, options?: ReceiveOptions): Promise<void>;
  /** Checks the envelopes that the hop holds, and their chain of custody. */
  check(): Promise<Report>;
  /** Whether the policy, as the senders tightened it, refuses a task with this report. */
  rejects(report: Report): boolean;
  /** Adds a claim of the hop's own, with any captures that it rests on and the verifier's sources lack. */
  add(envelope: Envelope, ...captures: Capture[]): void;
  /** Declares that a claim was reworded. The new one is judged again. */
  revise(envelope: Envelope, changes: Partial<Envelope>): Envelope;
  /** Declares that a claim is left out of the text. Its envelope and its verdict stay in the answer. */
  unused(envelope: Envelope): void;
  /** Signs a hand-off to another agent. */
  send(options: SendOptions): Promise<Emission>;
  /** Checks the answer's text against the envelopes, marks what failed or is flagged, and signs the result. */
  answer(options: AnswerOptions): Promise<Emission>;
}
