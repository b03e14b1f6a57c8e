import type { Emission } from '../../contract/hop.js';
import { type Bundle, recordOf, sealBundle } from '../../custody/bundle.js';
import { type Keyring, openKeyring } from '../keyring.js';

/** The bundle of an answer at hand, with no database. */
export async function exportBundle(emission: Emission, keyring: Keyring = openKeyring()): Promise<Bundle> {
  return sealBundle(recordOf(emission), await keyring.signer());
}
