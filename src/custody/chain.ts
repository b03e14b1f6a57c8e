import type { CustodyHop } from '../contract/report.js';
import { compare, type Fault } from './compare.js';
import { sha256 } from './digest.js';
import type { Fingerprint } from './fingerprint.js';
import type { Declaration, Receipt, ReceiptBody, ReceiptInput } from './receipt.js';
import type { Trust } from './signature.js';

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

  /** @param fingerprints Those of all the receipts, and last those of the envelopes at hand, which cannot lie. */
  constructor(
    readonly fingerprints: ReadonlyMap<string, Fingerprint>,
    private readonly trust: Trust,
  ) {}

  /** Adds a signed hop. Its parents must have been added before it. */
  addReceipt({ id, key, body }: Receipt): void {
    const { agent, signed_at, inputs, emitted } = body;
    const parents = [...new Set(inputs.flatMap((input) => this.addInput(input)))];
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
    this.addPassing(
      hop,
      inputs,
      emitted.map(({ envelope }) => envelope),
      body.declared,
    );
    const raised = this.flagsOn(inputs);
    for (const { envelope, flags } of emitted) {
      const removed = [...(raised.get(envelope)?.keys() ?? [])].filter((flag) => !flags.includes(flag));
      if (removed.length > 0)
        this.blame(hop, { code: 'envelope_changed', envelope, deed: `removed the flag ${removed.join(', ')}` });
    }
  }

  /** Checks what a hop emitted against all that it received. */
  addPassing(hop: CustodyHop, inputs: ReceiptInput[], after: string[], declared: Declaration[]): void {
    const kept = new Set(after);
    // An envelope that was sent on, and came back revised, lives on in its successor.
    const superseded = (id: string) => !kept.has(id) && this.heirsOf(id).some((heir) => kept.has(heir));
    const before = inputs.flatMap(({ envelopes }) => envelopes).filter((id) => !superseded(id));
    this.record(hop, compare({ before, after, declared, fingerprints: this.fingerprints }));
    if (declared.length > 0) hop.declared = declared;
  }

  /** Checks a parcel against what its signers emitted, and returns the hops that it came from. */
  addInput({ parents, envelopes, relay, broken = [], missing = [] }: ReceiptInput): string[] {
    const id = sha256(JSON.stringify([parents, envelopes, relay, broken, missing]));
    if (this.hops.has(id)) return [id];
    const known = parents.filter((parent) => this.bodies.has(parent));
    const before = known.flatMap((parent) => this.bodies.get(parent)?.emitted.map(({ envelope }) => envelope) ?? []);
    const passing = compare({ before, after: envelopes, declared: [], fingerprints: this.fingerprints });

    const deeds = broken.map((what) => BREAKAGES[what]);
    // Every later hop misses the same receipt. The first to do so tells who took it.
    const removed = missing.filter((receipt) => !this.reportedMissing.has(receipt));
    for (const receipt of removed) this.reportedMissing.add(receipt);
    if (removed.length > 0 && !broken.includes('receipt')) deeds.push('removed a receipt from the chain');
    for (const deed of deeds)
      for (const envelope of envelopes) passing.faults.push({ code: 'bad_signature', envelope, deed });

    const signed = new Set(before);
    const direct = relay === undefined && passing.faults.length === 0 && envelopes.every((each) => signed.has(each));
    if (direct || (parents.length === 0 && envelopes.length === 0 && deeds.length === 0 && !relay)) return known;

    // What arrived differs from what was signed, so someone without a receipt stood between, or the signer sent other goods.
    const last = known.map((parent) => this.hops.get(parent)?.agent).join(' and ');
    const agent = relay || (last ? `an unsigned hop after ${last}` : 'an unsigned sender');
    const hop: CustodyHop = { id, agent, signed: false, trusted: false, parents: known, faults: [] };
    this.hops.set(id, hop);
    this.record(hop, passing);
    return [id];
  }

  /** By envelope, the flags that the signers of these inputs put on it, each with the name of one who did. */
  flagsOn(inputs: ReceiptInput[]): Map<string, Map<string, string>> {
    const raised = new Map<string, Map<string, string>>();
    for (const body of inputs.flatMap(({ parents }) => parents.flatMap((parent) => this.bodies.get(parent) ?? []))) {
      for (const { envelope, flags } of body.emitted) {
        for (const flag of flags) raised.set(envelope, (raised.get(envelope) ?? new Map()).set(flag, body.agent));
      }
    }
    return raised;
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
