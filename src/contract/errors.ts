export type ErrorCode =
  | 'invalid_input'
  | 'invalid_option'
  | 'invalid_policy'
  | 'limit_exceeded'
  | 'source_unavailable'
  | 'judge_unavailable'
  | 'model_unavailable'
  | 'agent_failed'
  | 'overloaded';

/** A call that could not be carried out. A citation that fails is a finding in a report, never one of these. */
export class CitewireError extends Error {
  override readonly name = 'CitewireError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
