export class Refused extends Error {
  constructor(message, fields) {
    super(message);
    Object.assign(this, fields);
  }
}

export const listOf = (header) => (header ? String(header).split(/\s*,\s*/) : []);
export const defined = (headers) => Object.entries({ 'a2a-version': '1.0', ...headers }).filter(([, value]) => value);

/** An error of JSON-RPC or HTTP+JSON. Where a binding adds a reason of its own, the host's is the last. */
export function refusal(error, retryAfter) {
  const details = error.data ?? error.details ?? [];
  return new Refused(error.message, {
    code: error.code,
    reason: details.findLast((detail) => detail.reason)?.reason,
    field: details.find((detail) => detail.fieldViolations)?.fieldViolations[0].field,
    retryAfter,
  });
}
