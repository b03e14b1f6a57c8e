/** The extension that an Agent Card declares. Envelopes are read whether or not it was activated. */
export const EXTENSION_URI = 'urn:citewire:citations:v1';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const hasBody = (value: Record<string, unknown>) => 'claim' in value || 'sources' in value || 'confidence' in value;

/** Whether a value is meant as an envelope, valid or not. One that lost its version must not vanish. */
export function looksLikeEnvelope(value: unknown): value is Record<string, unknown> {
  if (!isRecord(value)) return false;
  if ('citation_contract_version' in value) return hasBody(value);
  return 'claim' in value && Array.isArray(value.sources);
}

export function isCitationRequest(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && 'citation_contract_version' in value && !hasBody(value);
}

/** Whether a data part is one of citewire's own, such as `{ "citewire": "report", … }`. */
export function isCitewireData(value: unknown): value is Record<string, unknown> & { citewire: string } {
  return isRecord(value) && typeof value.citewire === 'string' && !looksLikeEnvelope(value);
}

/** The object or list that a text spells out in JSON, if that is all it is. */
export function jsonIn(text: string): object | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
