import type { Report } from '../contract/report.js';
import { digestOf, sha256 } from '../custody/digest.js';
import type { Ledger } from '../custody/ledger.js';
import type { ReceiptBody } from '../custody/receipt.js';
import { isFlag } from './custody-findings.js';
import type { Policy } from './policy.js';

const policyDigests = new WeakMap<Policy, string>();

export interface Statement {
  ledger: Ledger;
  report: Report;
  emitted: string[];
  /** The flags of earlier hops, by envelope. They are passed on even where this hop's policy would not raise them. */
  inherited: ReadonlyMap<string, ReadonlyMap<string, unknown>>;
  policy: Policy;
}

/** The fields of a receipt that say what a hop received, emitted and concluded. */
export function statementOf({ ledger, report, emitted, inherited, policy }: Statement) {
  const raised = new Map(
    report.claims.map(({ envelope, findings }) => [envelope, findings.map(({ code }) => code).filter(isFlag)]),
  );
  const named = [...ledger.envelopes.keys(), ...emitted];
  if (!policyDigests.has(policy)) policyDigests.set(policy, digestOf(policy));
  return {
    inputs: [...ledger.inputs],
    emitted: emitted.map((envelope) => ({
      envelope,
      flags: [...new Set([...(raised.get(envelope) ?? []), ...(inherited.get(envelope)?.keys() ?? [])])].sort(),
    })),
    fingerprints: Object.fromEntries(
      named.map((id) => [id, ledger.fingerprints.get(id)]),
    ) as ReceiptBody['fingerprints'],
    verdicts: verdictsOf(report),
    policy: policyDigests.get(policy) as string,
  } satisfies Partial<ReceiptBody>;
}

/** A report as a receipt records it: without its content. */
export function verdictsOf({ claims }: Report): ReceiptBody['verdicts'] {
  return claims.map(({ claim, envelope, verdict, findings, support }) => ({
    claim: sha256(claim),
    ...(envelope && { envelope }),
    verdict,
    findings: findings.map(({ code }) => code),
    ...(support && { score: support.score }),
  }));
}
