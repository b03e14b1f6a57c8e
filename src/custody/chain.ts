import type { CustodyHop } from '../contract/report.js';
import { compare, type Fault } from './compare.js';
import { sha256 } from './digest.js';
import { type Fingerprint, samePrint, sharesSource } from './fingerprint.js';
import type { Declaration, Receipt, ReceiptBody, ReceiptInput } from './receipt.js';
import type { Trust } from './signature.js';

type Prints = ReadonlyMap<string, Fingerprint>;

export type HopFault = Fault & { hop: CustodyHop };

const BREAKAGES = {
  receipt: 'broke the signature of a receipt',
  capture: 'changed a signed capture',
  answer: 'changed the text after it was signed',
};

/** Follows envelopes from receipt to receipt, and names the hop at which each one went wrong. */
export class Chain {
  /** Each hop after its parents. */
  readonly hops = new Map<string, CustodyHop>();
  readonly faults: HopFault[] = [];
  private readonly bodies = new Map<string, ReceiptBody>();
  private readonly successors = new Map<string, string[]>();
  private readonly reportedMissing = new Set<string>();

  /** @param atHand The fingerprints of the envelopes that the checker holds, which unlike a receipt's cannot lie. */
  constructor(
    private readonly atHand: Prints,
    private readonly trust: Trust,
  ) {}

  /** The short digest of an envelope's claim. */
  claimOf(envelope: string): string | undefined {
    if (this.atHand.has(envelope)) return this.atHand.get(envelope)?.claim;
    return [...this.bodies.values()].find(({ fingerprints }) => fingerprints[envelope])?.fingerprints[envelope]?.claim;
  }

  /** Adds a signed hop. Its parents must have been added before it. */
  addReceipt({ id, key, body }: Receipt): void {
    const { agent, signed_at, inputs, emitted } = body;
    const parents = [...new Set(inputs.flatMap((input) => this.addInput(input, body)))];
    const hop: CustodyHop = {
      id,
      agent,
      signed: true,
      trusted: this.trust(key, signed_at),
      key,
      signed_at,
      parents,
      faults: [],
    };
    this.hops.set(id, hop);
    this.bodies.set(id, body);
    const after = emitted.map(({ envelope }) => envelope);
    const prints = this.printsOf([body]);
    for (const envelope of this.misdescribed(body, after)) {
      this.blame(hop, { code: 'bad_signature', envelope, deed: 'signed a false description of the envelope' });
    }
    this.addPassing(hop, inputs, after, body.declared, prints);
    const raised = this.flagsOn(inputs, body.declared, prints);
    for (const { envelope, flags } of emitted) {
      const removed = [...(raised.get(envelope)?.keys() ?? [])].filter((flag) => !flags.includes(flag));
      if (removed.length > 0)
        this.blame(hop, { code: 'envelope_changed', envelope, deed: `removed the flag ${removed.join(', ')}` });
    }
  }

  /** Checks what a hop emitted against all that it received. */
  addPassing(
    hop: CustodyHop,
    inputs: ReceiptInput[],
    after: string[],
    declared: Declaration[],
    fingerprints = this.atHand,
  ): void {
    const kept = new Set(after);
    const reworded = new Set(declared.map((each) => each.action === 'revised' && kept.has(each.as) && each.envelope));
    // An envelope that was sent on, and came back revised, lives on in its successor, which this hop may revise again.
    const superseded = (id: string) =>
      !kept.has(id) && this.heirsOf(id).some((heir) => kept.has(heir) || (heir !== id && reworded.has(heir)));
    const before = inputs.flatMap(({ envelopes }) => envelopes).filter((id) => !superseded(id));
    this.record(hop, compare({ before, after, declared, fingerprints }));
    if (declared.length > 0) hop.declared = declared;
  }

  /** Checks a parcel against what its signers emitted, and returns the hops that it came from. `witness` received it. */
  addInput({ parents, envelopes, relay, broken = [], missing = [] }: ReceiptInput, witness?: ReceiptBody): string[] {
    const id = sha256(JSON.stringify([parents, envelopes, relay, broken, missing]));
    if (this.hops.has(id)) return [id];
    const known = parents.filter((parent) => this.bodies.has(parent));
    const senders = known.map((parent) => this.bodies.get(parent) as ReceiptBody);
    const before = senders.flatMap(({ emitted }) => emitted.map(({ envelope }) => envelope));
    const signed = new Set(before);
    const unchanged = new Set(envelopes).size === signed.size && envelopes.every((each) => signed.has(each));
    const fingerprints = unchanged ? this.atHand : this.printsOf(witness ? [...senders, witness] : senders);
    const owed = unchanged ? before : senders.flatMap((sender) => this.owedBy(sender, new Set(envelopes)));
    const passing = compare({ before: owed, after: envelopes, declared: [], fingerprints });

    const deeds = broken.map((what) => BREAKAGES[what]);
    // Every later hop misses the same receipt. The first to do so tells who took it.
    const removed = missing.filter((receipt) => !this.reportedMissing.has(receipt));
    for (const receipt of removed) this.reportedMissing.add(receipt);
    if (removed.length > 0 && !broken.includes('receipt')) deeds.push('removed a receipt from the chain');
    for (const deed of deeds)
      for (const envelope of envelopes) passing.faults.push({ code: 'bad_signature', envelope, deed });

    const direct = relay === undefined && unchanged && deeds.length === 0;
    if (direct || (parents.length === 0 && envelopes.length === 0 && deeds.length === 0 && !relay)) return known;

    // What arrived differs from what was signed, so someone without a receipt stood between, or the signer sent other goods.
    const last = known.map((parent) => this.hops.get(parent)?.agent).join(' and ');
    const agent = relay || (last ? `an unsigned hop after ${last}` : 'an unsigned sender');
    const hop: CustodyHop = { id, agent, signed: false, trusted: false, parents: known, faults: [] };
    if (witness) hop.reported_by = witness.agent;
    if (deeds.length > 0) hop.faults.push('bad_signature');
    this.hops.set(id, hop);
    this.record(hop, passing);
    return [id];
  }

  /** By envelope, the flags that the signers of these inputs put on it, each with the name of one who did. */
  flagsOn(
    inputs: ReceiptInput[],
    declared: Declaration[] = [],
    prints = this.atHand,
  ): Map<string, Map<string, string>> {
    const raised = new Map<string, Map<string, string>>();
    for (const body of inputs.flatMap(({ parents }) => parents.flatMap((parent) => this.bodies.get(parent) ?? []))) {
      for (const { envelope, flags } of body.emitted) {
        for (const flag of flags) raised.set(envelope, (raised.get(envelope) ?? new Map()).set(flag, body.agent));
      }
    }
    // Rewording a claim sheds no flag of a source that it keeps. It may well make two claims one.
    for (const each of declared) {
      if (each.action !== 'revised' || !sharesSource(prints.get(each.envelope), prints.get(each.as))) continue;
      const kept = [...(raised.get(each.envelope) ?? [])].filter(([flag]) => flag !== 'compound_claim');
      raised.set(each.as, new Map([...(raised.get(each.as) ?? []), ...kept]));
    }
    return raised;
  }

  /** What a sender emitted, but for what another hop has turned into one of the envelopes that arrived. */
  private owedBy({ emitted }: ReceiptBody, arrived: ReadonlySet<string>): string[] {
    const own = new Set(emitted.map(({ envelope }) => envelope));
    const livesOn = (id: string) => this.heirsOf(id).some((heir) => arrived.has(heir) && !own.has(heir));
    return [...own].filter((id) => arrived.has(id) || !livesOn(id));
  }

  /** A hop is judged by its own descriptions, so that no other hop's false one can clear or frame it. */
  private printsOf(bodies: ReceiptBody[]): Prints {
    const stated = bodies.flatMap(({ fingerprints }) => Object.entries(fingerprints));
    return new Map([...stated, ...this.atHand]);
  }

  /** The envelopes that a receipt describes otherwise than they are, or than its parents did. */
  private misdescribed({ inputs, fingerprints }: ReceiptBody, emitted: string[]): Set<string> {
    // A hop that found its parent's description false says so, and is not blamed for disagreeing.
    const parents = inputs.flatMap(({ parents, broken }) => (broken?.includes('receipt') ? [] : parents));
    const stated = parents.map((parent) => this.bodies.get(parent)?.fingerprints ?? {});
    const truthOf = (id: string) =>
      this.atHand.get(id) ?? stated.find((prints) => prints[id])?.[id] ?? fingerprints[id];
    const named = [...inputs.flatMap(({ envelopes }) => envelopes), ...emitted];
    return new Set(named.filter((id) => !samePrint(fingerprints[id], truthOf(id))));
  }

  /** An envelope and all that it was later turned into. */
  heirsOf(envelope: string): string[] {
    const heirs = new Set([envelope]);
    for (const id of heirs) for (const successor of this.successors.get(id) ?? []) heirs.add(successor);
    return [...heirs];
  }

  private record(hop: CustodyHop, { faults, lineage }: ReturnType<typeof compare>): void {
    for (const fault of faults) this.blame(hop, fault);
    for (const [from, to] of lineage) this.successors.set(from, [...(this.successors.get(from) ?? []), to]);
  }

  blame(hop: CustodyHop, fault: Fault): void {
    this.faults.push({ ...fault, hop });
    if (!hop.faults.includes(fault.code)) hop.faults.push(fault.code);
  }
}
