import { isCitewireData, jsonIn, looksLikeEnvelope } from '../contract/recognise.js';
import { idOf } from './digest.js';

type Offered = Record<string, unknown>;

/** Deep in other data only what says so is an envelope: an insurer's record has a `claim` too, and a schema all the names. */
const declaresItself = (value: object): value is Offered =>
  'citation_contract_version' in value && 'claim' in value && typeof value.claim === 'string';

/** Tells a wrapped copy of an envelope that is also one of `data` itself. The two are one claim. */
export function copiesOf(data: readonly unknown[]): (envelope: unknown) => boolean {
  const standing = new Set(data.filter(looksLikeEnvelope));
  let ids: Set<string | undefined> | undefined;
  return (envelope) => {
    if (!looksLikeEnvelope(envelope) || standing.has(envelope)) return false;
    ids ??= new Set(standing.values().map(idOf));
    const id = idOf(envelope);
    return id !== undefined && ids.has(id);
  };
}

/** The envelopes that lie only within other data, as in an agent's structured output. */
export function wrappedIn(data: readonly unknown[]): Offered[] {
  const found: Offered[] = [];
  const seen = new Set<unknown>(data.filter(looksLikeEnvelope));
  const pending = data.toReversed();
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) continue;
    if (isCitewireData(value) || seen.has(value)) continue;
    seen.add(value);
    if (declaresItself(value)) found.push(value);
    else for (const each of Object.values(value).reverse()) pending.push(each);
  }
  if (found.length === 0) return found;
  const isCopy = copiesOf(data);
  return found.filter((envelope) => !isCopy(envelope));
}

/** Every envelope that a parcel's data holds: its own parts, and then those that are wrapped. */
export const envelopesIn = (data: readonly unknown[]): Offered[] => [
  ...data.filter(looksLikeEnvelope),
  ...wrappedIn(data),
];

export const holdsEnvelope = (value: unknown): boolean => envelopesIn([value]).length > 0;

/** The envelopes in a text that is all JSON, as from an agent or a bridge that has only text parts. */
export const wrappedInText = (text: string): Offered[] => wrappedIn([[jsonIn(text)]]);
