import type { Emission } from '../../contract/hop.js';
import type { EvidenceOptions } from '../../verify/shared-evidence.js';
import type { Keyring } from '../keyring.js';

/** The key in a call context's state. A string, so that an agent may bring its own copy of this package. */
export const KEEPER_KEY = 'citewire.keeper';

/** The record, as one request sees it: all that it keeps and publishes belongs to that request's caller. */
export interface Keeper {
  keep(emission: Emission): Promise<void>;
  readonly evidence: Pick<EvidenceOptions, 'publish' | 'fetchReference'>;
  /** The keys that the host publishes, and that its replicas share. */
  readonly keyring: Keyring;
}

/** Undefined where nothing keeps records. */
export function keeperOf(request: { context?: { state?: ReadonlyMap<string, unknown> } }): Keeper | undefined {
  return request.context?.state?.get(KEEPER_KEY) as Keeper | undefined;
}
