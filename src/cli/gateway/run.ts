import { createGateway } from '../../agents/gateway/index.js';
import { loadPolicy } from '../../api/policy-file.js';
import { createVerifier } from '../../api/verifier.js';
import { connectOptions } from '../agent/connect-options.js';
import type { CredentialFlags } from '../credential-options.js';
import { tenantSourceOptions } from '../serve/agents.js';
import { logError, runServe, type ServeFlags } from '../serve/run.js';
import type { JudgeFlags } from '../verify-options.js';

interface GatewayFlags extends ServeFlags, JudgeFlags, CredentialFlags {
  name: string;
  reject?: boolean;
  textOnly?: boolean;
  binding?: string;
}

export function runGateway(url: string, given: GatewayFlags): Promise<void> {
  return runServe(given, async (flags, extendedCard) => {
    const { name: agent, judge, textOnly, binding } = flags;
    const upstream = { ...(await connectOptions(flags)), binding };
    const policy = { ...(await loadPolicy(flags.policy)), ...(flags.reject && { on_rejected: 'reject' as const }) };
    const verifier = await createVerifier({ ...(await tenantSourceOptions(flags)), judge, policy });
    const gateway = await createGateway({ url, agent, verifier, textOnly, upstream, extendedCard, onError: logError });
    return { agents: [gateway], close: () => verifier.close() };
  });
}
