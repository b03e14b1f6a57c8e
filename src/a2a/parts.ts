import type { Artifact, Message, Part, Task } from '@a2a-js/sdk';
import { CONTRACT_VERSION, type Envelope } from '../contract/envelope.js';
import type { Parcel } from '../contract/parcel.js';
import { EXTENSION_URI, isCitationRequest, isCitewireData } from '../contract/recognise.js';
import type { Report } from '../contract/report.js';
import { envelopesIn, holdsEnvelope } from '../custody/envelopes-in.js';
import { type CitationRequest, parseCitationRequest } from '../verify/citation-request.js';

/** Anything that has parts. Of a task, those of its artifacts are meant. */
export type Carrier = Message | Artifact | Task;

/** The entry for `capabilities.extensions` in an Agent Card. */
export const CITATION_EXTENSION = {
  uri: EXTENSION_URI,
  description: 'Reads and writes citation envelopes of contract 1.0, and verifies them on receipt.',
  required: false,
  params: undefined,
};

export function textPart(value: string): Part {
  return { content: { $case: 'text', value }, mediaType: 'text/markdown', filename: '', metadata: undefined };
}

/** An envelope, or any other JSON, as a data part. */
export function dataPart(value: unknown): Part {
  return { content: { $case: 'data', value }, mediaType: 'application/json', filename: '', metadata: undefined };
}

/** Asks the receiver for citations, with any thresholds that should be stricter than its own. */
export function citationRequestPart(thresholds: Partial<CitationRequest> = {}): Part {
  return dataPart(parseCitationRequest({ ...thresholds, citation_contract_version: CONTRACT_VERSION }));
}

export const textOf = (parts: readonly Part[]): string =>
  parts.map(({ content }) => (content?.$case === 'text' ? content.value : '')).join('');

/** A list in one data part counts as its items, since some senders pack their envelopes so. */
export const dataOf = (parts: readonly Part[]): unknown[] =>
  parts.flatMap(({ content }) => (content?.$case === 'data' ? content.value : []));

/** The text and data of several artifacts as one answer. */
export function contentOf(holders: readonly { parts: readonly Part[] }[]): Pick<Parcel, 'text' | 'data'> {
  const texts = holders.map(({ parts }) => textOf(parts)).filter((text) => text !== '');
  return { text: texts.join('\n\n'), data: holders.flatMap(({ parts }) => dataOf(parts)) };
}

/** What a message, artifact or task carries, in the form that a hop receives. */
export function parcelOf(carrier: Carrier): Parcel {
  if ('messageId' in carrier) return { messageId: carrier.messageId, ...contentOf([carrier]) };
  if ('artifactId' in carrier) return contentOf([carrier]);
  const { id, artifacts, status } = carrier;
  const said = status?.message ? [status.message] : [];
  const { text, data } = contentOf(artifacts.length > 0 ? artifacts : said);
  // Beside artifacts, a status message is no part of the answer, but an envelope in it must not be lost.
  const aside = artifacts.length > 0 ? contentOf(said).data.filter(holdsEnvelope) : [];
  return { taskId: id, text, data: [...data, ...aside] };
}

/** The parts that carry a parcel: its text, and then each value as a data part. */
export function partsOf({ text, data }: Pick<Parcel, 'text' | 'data'>): Part[] {
  return [...(text ? [textPart(text)] : []), ...data.map(dataPart)];
}

/** Everything that is meant as an envelope, recognised by its content. Nothing here is validated or verified. */
export function envelopesOf(carrier: Carrier): Envelope[] {
  return envelopesIn(parcelOf(carrier).data) as Envelope[];
}

/** The citation request of a message, if it has one. Throws if it is malformed. */
export function citationRequestOf(message: Message): CitationRequest | undefined {
  const request = dataOf(message.parts).find(isCitationRequest);
  return request && parseCitationRequest(request);
}

/** The report that the sender attached. It is the sender's own word: to know, verify the carrier. */
export function reportOf(carrier: Carrier): Report | undefined {
  const part = parcelOf(carrier)
    .data.filter(isCitewireData)
    .findLast(({ citewire }) => citewire === 'report');
  return part?.report as Report | undefined;
}
