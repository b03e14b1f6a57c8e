import type { Citation, Claim, OfferedEnvelope } from '../contract/claim.js';
import type { EnvelopeSource } from '../contract/envelope.js';
import { messageOf } from '../contract/errors.js';
import { isRecord } from '../contract/recognise.js';
import type { Observation } from '../contract/report.js';
import { validateEnvelope } from '../contract/validate.js';
import { envelopeId } from '../custody/digest.js';

/** A claim in the one form that the checks read, whatever it came as. */
export interface Subject extends Claim {
  /** The id of the envelope that it came in. */
  envelope?: string;
  /** It failed its schema: its sources are listed, and not consulted. */
  malformed?: boolean;
  /** It is a sentence of the answer text that no envelope makes word for word. */
  inAnswer?: boolean;
  /** Its citations are borrowed from the envelopes that it rewords. */
  reworded?: boolean;
}

function citationOf(source: EnvelopeSource): Citation {
  const { url, title, publisher, publication_date, retrieved_at, source_type } = source;
  return { url, quote: source.supporting_excerpt, title, publisher, publication_date, retrieved_at, source_type };
}

/** As much of a malformed envelope as lets a reader recognise it. */
function malformed(
  { envelope, location }: OfferedEnvelope,
  id: string | undefined,
  observations: Observation[],
): Subject {
  const { claim, sources } = isRecord(envelope) ? envelope : { claim: envelope, sources: [] };
  const citations = (Array.isArray(sources) ? sources : []).map((source: unknown) => {
    const url = isRecord(source) ? source.url : source;
    return { url: typeof url === 'string' ? url : '' };
  });
  return {
    claim: typeof claim === 'string' ? claim : '',
    citations,
    location,
    observations,
    envelope: id,
    malformed: true,
  };
}

export function subjectOf(input: Claim | OfferedEnvelope): Subject {
  if (!('envelope' in input)) return input;
  let id: string | undefined;
  try {
    if (isRecord(input.envelope)) id = envelopeId(input.envelope);
  } catch (error) {
    const message = `The envelope is not JSON that RFC 8785 can write: ${messageOf(error)}.`;
    return malformed(input, undefined, [{ code: 'invalid_envelope', message }]);
  }
  const result = validateEnvelope(input.envelope);
  if (!result.ok) {
    const observations = result.problems.map((problem) => ({ code: result.code, ...problem }));
    return malformed(input, id, observations);
  }
  const { claim, sources, confidence } = result.envelope;
  return { claim, citations: sources.map(citationOf), confidence, location: input.location, envelope: id };
}
