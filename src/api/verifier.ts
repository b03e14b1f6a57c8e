import type { Delivery } from '../contract/claim.js';
import type { Hop } from '../contract/hop.js';
import type { Report } from '../contract/report.js';
import { importValue } from '../formats/import.js';
import type { JudgeOptions, ManagedJudge } from '../judge/index.js';
import { createSourceResolver, type SourceOptions } from '../sources/resolver.js';
import type { Policy, PolicyInit } from '../verify/policy.js';
import { defaultPolicy } from '../verify/policy-defaults.js';
import type { EvidenceOptions } from '../verify/shared-evidence.js';
import type { SourceResolver } from '../verify/source-resolver.js';
import type { Judge } from '../verify/support/types.js';
import { type Checked, type CheckOptions, checkSubmission } from '../verify/verifier.js';
import type { Keyring } from './keyring.js';
import { resolveRelativeLinks } from './relative-links.js';

export interface VerifierOptions extends SourceOptions, EvidenceOptions {
  /** `'none'` checks quotes only. Default: the local model, downloaded on first use. */
  judge?: string | Judge;
  judgeOptions?: JudgeOptions;
  /** A policy, or the path of a file that holds one. */
  policy?: PolicyInit | string;
  /** Vouch for source text that comes inside the input, such as the documents in a provider's response. */
  trustCarried?: boolean;
  /** Default: the keys in the state folder. */
  keyring?: Keyring;
}

export interface HopOptions
  extends Pick<CheckOptions, 'signal' | 'now' | 'caller'>,
    Pick<EvidenceOptions, 'publish' | 'fetchReference'> {
  /** The name that the hop's receipts carry. */
  agent: string;
  /** The task that its receipts are bound to. Default: a new id. */
  taskId?: string;
  /** The keys of the host that runs the agent. The verifier's own `keyring` comes first. */
  keyring?: Keyring;
}

export interface VerifyCallOptions extends Pick<CheckOptions, 'signal' | 'now' | 'caller' | 'onClaim'> {
  /** The input's file: findings carry its name, and relative links start from it. */
  file?: string;
}

/** Keeps its sources, connections and judge between calls. */
export interface Verifier {
  readonly policy: Policy;
  readonly judge: Judge | null;
  readonly resolver: SourceResolver;
  /** Checks text or a value in any format that `citewire verify` reads. */
  verify(input: unknown, options?: VerifyCallOptions): Promise<Report>;
  /** Checks what is already imported, and also returns the captures that were consulted. */
  check(submission: Delivery, options?: Partial<CheckOptions> & Pick<HopOptions, 'keyring'>): Promise<Checked>;
  /** Begins one agent's part in one task. */
  hop(options: HopOptions): Promise<Hop>;
  close(): Promise<void>;
}

/** A model takes a second to load, so callers that name the same judge share it. An idle one holds no process open. */
const sharedJudges = new Map<string, ManagedJudge>();

/** Kept, since under a loader such as tsx each `import()` is a round trip to another thread. */
let hopModule: Promise<typeof import('./hop.js')> | undefined;

async function judgeFor({ judge = 'default', judgeOptions }: VerifierOptions) {
  if (typeof judge !== 'string') return { judge };
  if (judge === 'none') return { judge: null };
  const { createJudge } = await import('../judge/index.js');
  const own = judgeOptions && createJudge(judge, judgeOptions);
  const managed = own ?? sharedJudges.get(judge) ?? createJudge(judge);
  // The default loads only if a claim needs it. One that was asked for by name must not turn out to be missing unnoticed.
  if (judge !== 'default') await managed.warm();
  if (!own) sharedJudges.set(judge, managed);
  return { judge: managed, own };
}

export async function createVerifier(options: VerifierOptions = {}): Promise<Verifier> {
  const policy =
    options.policy === undefined
      ? defaultPolicy()
      : await (await import('./policy-file.js')).loadPolicy(options.policy);
  const resolver = await createSourceResolver(options);
  const { judge, own } = await judgeFor(options);
  const { trustCarried, share, publish, fetchReference } = options;
  const settings = { resolver, judge, policy, trustCarried, share, publish, fetchReference };
  let inFolder: Keyring | undefined;
  async function keys(hosts?: Keyring): Promise<Keyring> {
    inFolder ??= (await import('./keyring.js')).openKeyring();
    return options.keyring ?? hosts ?? inFolder;
  }

  const check: Verifier['check'] = async (submission, call) => {
    if (!submission.parcels?.length) return checkSubmission(submission, { ...settings, ...call });
    const { checkParcels } = await import('../verify/check-ledger.js');
    return checkParcels(submission, await (await keys(call?.keyring)).trust(), { ...settings, ...call });
  };
  return {
    policy,
    judge,
    resolver,
    check,
    async hop({ taskId = crypto.randomUUID(), keyring, ...rest }) {
      hopModule ??= import('./hop.js');
      const { SigningHop } = await hopModule;
      const signer = await (await keys(keyring)).signer();
      return new SigningHop({ ...settings, ...rest, taskId, signer, trust: await (await keys(keyring)).trust() });
    },
    async verify(input, { file, signal, now, caller, onClaim } = {}) {
      const submission = await importValue(input, { file });
      if (file) resolveRelativeLinks(submission, file);
      return (await check(submission, { signal, now, caller, onClaim })).report;
    },
    async close() {
      await Promise.all([resolver.close(), own?.close()]);
    },
  };
}

/**
 * Checks the claims of an answer: envelopes, A2A objects, Markdown, a provider's response or a claim list. A citation
 * that fails is a finding in the report. Only a wrong call, unreadable input or a judge that cannot load throws.
 */
export async function verify(input: unknown, options: VerifierOptions & VerifyCallOptions = {}): Promise<Report> {
  const verifier = await createVerifier(options);
  try {
    return await verifier.verify(input, options);
  } finally {
    await verifier.close();
  }
}
