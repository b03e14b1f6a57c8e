import type { SourceType } from '../contract/source-type.js';
import { editsBetween, type Fingerprint, isPromotion, raisesConfidence } from './fingerprint.js';
import type { Declaration } from './receipt.js';

/** Something that a hop did to one envelope. */
export interface Fault {
  code: 'claim_dropped' | 'envelope_changed' | 'source_promoted' | 'bad_signature';
  /** The envelope as it left the hop, or the one that never did. */
  envelope: string;
  /** Words that follow the hop's name, such as "changed a URL". */
  deed: string;
}

export interface Passing {
  before: readonly string[];
  after: readonly string[];
  declared: readonly Declaration[];
  fingerprints: ReadonlyMap<string, Fingerprint>;
}

/** What an edited envelope still shares with its original, the surest first. */
const LIKENESSES: ((print: Fingerprint) => string[])[] = [
  ({ claim, sources }) => sources.map(({ excerpt }) => claim + excerpt),
  ({ claim }) => [claim],
  ({ sources }) => sources.map(({ excerpt }) => excerpt),
  ({ confidence, sources }) => sources.map(({ url, dates }) => url + dates + confidence),
];

/** Pairs envelopes that went with those that took their place, and takes both out of their sets. */
function pairUp(gone: Set<string>, fresh: Set<string>, fingerprints: Passing['fingerprints']): [string, string][] {
  const pairs: [string, string][] = [];
  for (const likeness of gone.size > 0 ? LIKENESSES : []) {
    const keysOf = (id: string) => (fingerprints.has(id) ? likeness(fingerprints.get(id) as Fingerprint) : []);
    const candidates = new Map<string, Set<string>>();
    for (const id of fresh)
      for (const key of keysOf(id)) candidates.set(key, (candidates.get(key) ?? new Set()).add(id));
    for (const id of gone) {
      const successor = keysOf(id)
        .map((key) => candidates.get(key)?.values().next().value)
        .find(Boolean);
      if (!successor) continue;
      pairs.push([id, successor]);
      gone.delete(id);
      fresh.delete(successor);
      for (const key of keysOf(successor)) candidates.get(key)?.delete(successor);
    }
  }
  return pairs;
}

type PrintedSource = Fingerprint['sources'][number];

/**
 * What makes two citations the same retrieval of a source, whatever envelope each is in. A hop that fetches a page
 * anew, or finds the same words at their origin, may honestly give its own citation a better type.
 */
const samenessOf = ({ url, excerpt, dates }: PrintedSource) => [url + excerpt, url + dates, excerpt + dates] as const;

/** The best type that each retrieval came with. */
function receivedTypes({ before, fingerprints }: Passing): Map<string, SourceType | null> {
  const types = new Map<string, SourceType | null>();
  for (const source of before.flatMap((id) => fingerprints.get(id)?.sources ?? [])) {
    // Under another URL, only model output is still the same source.
    for (const key of samenessOf(source).slice(0, source.type === 'model-generated' ? 3 : 2)) {
      if (!types.has(key) || isPromotion(types.get(key), source.type)) types.set(key, source.type);
    }
  }
  return types;
}

/** Compares what went into a hop with what came out. `lineage` pairs each edited envelope with its successor. */
export function compare(passing: Passing): { faults: Fault[]; lineage: [string, string][] } {
  const { declared, fingerprints } = passing;
  const [before, after] = [new Set(passing.before), new Set(passing.after)];
  const added = passing.after.filter((id) => !before.has(id));
  const gone = new Set(passing.before.filter((id) => !after.has(id)));
  const fresh = new Set(added);
  const faults: Fault[] = [];

  const revisions: [string, string][] = [];
  for (const declaration of declared) {
    // A revision that was never sent excuses nothing.
    if (declaration.action === 'revised' && !after.has(declaration.as)) continue;
    gone.delete(declaration.envelope);
    if (declaration.action === 'unused') continue;
    fresh.delete(declaration.as);
    revisions.push([declaration.envelope, declaration.as]);
  }
  const edits = pairUp(gone, fresh, fingerprints);
  const lineage = [...revisions, ...edits];
  const originals = new Map(lineage.map(([from, to]) => [to, fingerprints.get(from)]));

  const types = added.length > 0 ? receivedTypes(passing) : undefined;
  const promoted = new Set<string>();
  for (const envelope of added) {
    for (const source of fingerprints.get(envelope)?.sources ?? []) {
      const { url, excerpt, type } = source;
      const original = originals.get(envelope)?.sources.find((each) => each.url === url || each.excerpt === excerpt);
      const was =
        samenessOf(source)
          .map((key) => types?.get(key))
          .find(Boolean) ?? original?.type;
      if (!isPromotion(was, type) || promoted.has(envelope)) continue;
      promoted.add(envelope);
      faults.push({ code: 'source_promoted', envelope, deed: `promoted a source from ${was} to ${type}` });
    }
  }
  for (const [from, envelope] of revisions) {
    const [original, revised] = [fingerprints.get(from), fingerprints.get(envelope)];
    if (!original || !revised || !raisesConfidence(original, revised)) continue;
    const deed = `raised the confidence from ${original.confidence} to ${revised.confidence}`;
    faults.push({ code: 'envelope_changed', envelope, deed });
  }
  for (const [from, envelope] of edits) {
    const deeds = editsBetween(fingerprints.get(from) as Fingerprint, fingerprints.get(envelope) as Fingerprint);
    if (deeds.length === 0 && promoted.has(envelope)) continue;
    faults.push({ code: 'envelope_changed', envelope, deed: deeds.join(' and ') || 'changed a field of the envelope' });
  }
  for (const envelope of gone) faults.push({ code: 'claim_dropped', envelope, deed: 'dropped the claim' });
  return { faults, lineage };
}

/** Whether any envelope of `after` is an edited or promoted one of `before`. */
export const alters = (passing: Omit<Passing, 'declared'>): boolean =>
  compare({ ...passing, declared: [] }).faults.some(({ code }) => code !== 'claim_dropped');
