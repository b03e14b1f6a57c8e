import { CitewireError } from '../contract/errors.js';
import { compare } from './compare.js';
import type { Ledger } from './ledger.js';
import type { Declaration } from './receipt.js';

type Held = Record<string, unknown>;

/** The envelopes that a hop has to pass on, and what it has declared about them. */
export class Holdings {
  /** By id. An envelope that can have none is its own key, so that it is not lost either. */
  private held = new Map<string | Held, Held>();
  private readonly declared: Declaration[] = [];
  /** What has left the hop, and so may be named in other hops' receipts. */
  private readonly emitted = new Set<string | Held>();

  constructor(private readonly ledger: Ledger) {}

  current(): Held[] {
    return [...this.held.values()];
  }

  /** Holds what arrived. An envelope that was sent on, and has come back reworded or edited, gives way to its successor. */
  takeIn(envelopes: Held[]): void {
    // The ledger has just digested them.
    const fresh = this.ledger.inputs.at(-1)?.envelopes ?? [];
    const ids = new Map(fresh.map((id) => [this.ledger.envelopes.get(id), id]));
    const earlier = [...this.held.keys()].filter((key) => typeof key === 'string');
    const arrived = new Set(envelopes.map((envelope) => this.add(envelope, ids.get(envelope))));
    if (earlier.every((id) => arrived.has(id))) return;
    const { chain } = this.ledger.trace();
    for (const id of earlier)
      if (!arrived.has(id) && chain.heirsOf(id).some((heir) => arrived.has(heir))) this.held.delete(id);
  }

  add(envelope: Held, key = this.keyOf(envelope)): string | Held {
    this.held.set(key, envelope);
    return key;
  }

  revise(envelope: Held, revised: Held): void {
    const [id, as] = [this.idOfHeld(envelope), this.keyOf(revised)];
    if (id === as) return;
    if (typeof as !== 'string') throw new CitewireError('invalid_input', 'The revised envelope is not plain JSON.');
    this.held = new Map([...this.held].map(([key, value]) => (key === id ? [as, revised] : [key, value])));
    for (const each of this.declared) if (each.action === 'revised' && each.as === id) each.as = as;
    // A draft that no other hop has seen is this hop's to change.
    if (this.ledger.envelopes.has(id) || this.emitted.has(id))
      this.declared.push({ action: 'revised', envelope: id, as });
  }

  leaveUnused(envelope: Held): void {
    this.declared.push({ action: 'unused', envelope: this.idOfHeld(envelope) });
  }

  /** What a hand-off carries. Received envelopes that stay behind are declared. */
  select(chosen?: Held[]): { envelopes: Held[]; declared: Declaration[] } {
    const envelopes = chosen ?? this.current();
    // An envelope edited in place is still found out, when the hop compares what it emits with what it received.
    const sent = new Set(chosen?.map((envelope) => this.keyOf(envelope)) ?? this.held.keys());
    for (const key of sent) this.emitted.add(key);
    const declared = this.declared.filter((each) => each.action === 'unused' || sent.has(each.as));
    const explained = new Set(declared.map(({ envelope }) => envelope));
    const behind = [...this.ledger.envelopes.keys()].filter((id) => !sent.has(id) && !explained.has(id));
    // An edit must not pass for one claim staying behind and another being added.
    const { lineage } = this.compareWith(
      behind,
      [...sent].filter((key) => !this.held.has(key)),
    );
    const edited = new Set(lineage.map(([from]) => from));
    const unused = behind.filter((id) => !edited.has(id)).map((envelope) => ({ action: 'unused' as const, envelope }));
    return { envelopes, declared: [...structuredClone(declared), ...unused] };
  }

  /**
   * What an answer carries: the envelopes that the agent wrote, and then all that are held and that it neither wrote
   * nor edited. If it passed some on by hand and silently left others out, those are `restored`.
   */
  complete(parts: Held[], wrapped: Held[]): { envelopes: Held[]; declared: Declaration[]; restored: string[] } {
    // To mention a held envelope within other data is not to pass it on by hand.
    const written = [...parts, ...wrapped.filter((envelope) => !this.held.has(this.keyOf(envelope)))];
    const keys = new Set(written.map((envelope) => this.keyOf(envelope)));
    const absent = [...this.held.keys()].filter((key) => !keys.has(key));
    const received = (key: unknown): key is string => this.ledger.envelopes.has(key as string);
    const revisions = new Set<unknown>(this.declared.map((each) => each.action === 'revised' && each.as));
    const unused = new Set<unknown>(this.declared.map((each) => each.action === 'unused' && each.envelope));
    // Only where the chain will name the edit may a look-alike take an envelope's place. Any other would vanish.
    const { lineage } = this.compareWith(
      absent.filter((key) => (received(key) || revisions.has(key)) && !unused.has(key)),
      [...keys].filter((key) => !this.held.has(key)),
    );
    const edited = new Set<unknown>(lineage.map(([from]) => from));
    const attached = absent.filter((key) => !edited.has(key));
    for (const key of [...keys, ...attached]) this.emitted.add(key);

    const byHand = edited.size > 0 || [...keys].some(received);
    const explained = new Set(this.declared.map(({ envelope }) => envelope));
    return {
      envelopes: [...written, ...attached.map((key) => this.held.get(key) as Held)],
      declared: structuredClone(this.declared),
      restored: byHand ? attached.filter(received).filter((id) => !explained.has(id)) : [],
    };
  }

  private compareWith(before: unknown[], after: unknown[]) {
    const ids = (keys: unknown[]) => keys.filter((key) => typeof key === 'string');
    return compare({ before: ids(before), after: ids(after), declared: [], fingerprints: this.ledger.fingerprints });
  }

  private keyOf(envelope: Held): string | Held {
    return this.ledger.identify(envelope) ?? envelope;
  }

  private idOfHeld(envelope: Held): string {
    const key = this.keyOf(envelope);
    if (typeof key === 'string' && this.held.has(key)) return key;
    throw new CitewireError('invalid_input', 'This hop does not hold that envelope. Pass it as received, unedited.');
  }
}
