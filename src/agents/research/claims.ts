import type { LanguageModel } from 'ai';
import type { Verifier } from '../../api/verifier.js';
import type { Envelope } from '../../contract/envelope.js';
import { fileNameOf } from '../../contract/url.js';
import { cite } from '../../verify/cite.js';
import type { Policy } from '../../verify/policy.js';
import type { Assessment } from './assess.js';
import { type Drafted, draft } from './draft.js';
import { type Choice, selectAnswer, selectReading } from './select.js';
import type { Statement } from './statements.js';
import { wordingOf } from './wording.js';

/** The most passages that a language model is shown: about 1,000 tokens, which the smallest local models can take. */
const OFFERED = 10;

export interface Claims {
  envelopes: Envelope[];
  /** Sentences that a model wrote without picking a passage. No envelope can hold them, and they must not vanish. */
  uncited: string[];
}

function worded({ run, confidence }: Choice) {
  const { capture, headings } = run[0] as Statement;
  const { claim, spans } = wordingOf(run);
  const title = [...new Set([capture.title ?? fileNameOf(capture.url), ...headings.slice(-2)])].join(' › ');
  return { claim, confidence, title, passages: spans.map((span) => ({ capture, ...span })) };
}

/** The source's own sentences as claims. */
export function extractClaims(assessments: Assessment[], limit: number, policy: Policy): Claims {
  return {
    envelopes: selectAnswer(assessments, limit).map((choice) => cite({ ...worded(choice), policy })),
    uncited: [],
  };
}

export interface WriteOptions {
  model: LanguageModel;
  verifier: Verifier;
  signal: AbortSignal;
  caller: string;
}

/** Claims that a language model writes. It picks passages by id, and the library cuts the excerpts. */
export async function writeClaims(question: string, assessments: Assessment[], options: WriteOptions): Promise<Claims> {
  const { model, verifier, signal, caller } = options;
  const offered = selectReading(assessments, OFFERED).map(worded);
  if (offered.length === 0) return { envelopes: [], uncited: [] };

  const check = async ({ claim, picks }: Drafted): Promise<{ result: Envelope | string; faults: string[] }> => {
    const picked = offered.filter((_, at) => picks.includes(at));
    if (picked.length === 0) return { result: claim, faults: ['It ends with the id of no passage.'] };
    const envelope = cite({
      claim,
      passages: picked.flatMap(({ passages }) => passages),
      confidence: Math.max(...picked.map(({ confidence }) => confidence)),
      policy: verifier.policy,
    });
    const [entry] = (await verifier.check({ claims: [{ envelope }] }, { signal, caller })).report.claims;
    const faults = entry?.findings.filter(({ severity }) => severity === 'error').map(({ message }) => message) ?? [];
    // The judge has now read the claim beside its passages, which says more than how well they fit the question.
    const confidence = entry?.support ? Number(entry.support.score.toFixed(3)) : envelope.confidence;
    return { result: { ...envelope, confidence }, faults };
  };
  const passages = offered.map(({ title, claim }) => ({ title, text: claim }));
  const results = await draft({ model, question, passages, check, signal });
  return {
    envelopes: results.filter((result) => typeof result !== 'string'),
    uncited: results.filter((result) => typeof result === 'string'),
  };
}
