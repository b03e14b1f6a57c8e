import type { Observation } from '../../contract/report.js';
import { figuresIn } from './figures/read.js';
import { splitClaim } from './split-claim.js';

/** Each is far above what one claim holds, and bounds work that grows with it and with the source together. */
const LIMITS: [name: string, most: number, count: (claim: string) => number][] = [
  ['characters', 4000, (claim) => claim.length],
  ['figures', 100, (claim) => figuresIn(claim).length],
  ['statements', 50, (claim) => splitClaim(claim).length],
];

/** The finding for a claim that is too large to weigh, if it is. */
export function oversize(claim: string): Observation | undefined {
  const [name, most] = LIMITS.find(([, limit, count]) => count(claim) > limit) ?? [];
  if (!name) return undefined;
  return { code: 'too_long_to_judge', message: `The claim has over ${most} ${name}. Split it into shorter claims.` };
}
