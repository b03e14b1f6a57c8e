import type { Capture, Span } from '../contract/capture.js';
import type { Observation, Support } from '../contract/report.js';
import { plainText } from '../text/markup.js';
import { sentencesAround } from '../text/sentences.js';
import { outsideMain } from './checks/provenance.js';
import type { TightenedPolicy } from './citation-request.js';
import type { Consulted } from './consult.js';
import type { Policy } from './policy.js';
import { knownSourceType } from './sites.js';
import type { Subject } from './subject.js';
import type { Evidence, Judge, SupportRequest } from './support/types.js';

/** Evidence, and the index of the citation that gave it. */
type Offered = Evidence & { source: number };

/** Whether a claim's sources carry it. */
export interface Weighed {
  /** The verdict that the evidence earns, if it earns one. Findings can only lower it. */
  earned?: 'verified' | 'quoted';
  support: Support | null;
  observations: Observation[];
  /** By the index of the citation, what the judge read of it. */
  read?: Map<number, { capture: Capture; spans: Span[] }>;
}

/** The citations that count as evidence. What a model wrote never does. */
function evidenceOf(sources: Consulted[], policy: Policy): { evidence: Offered[]; observations: Observation[] } {
  const evidence: Offered[] = [];
  let generated = false;
  for (const [source, { citation, captures, location, failure }] of sources.entries()) {
    const labelled = citation.source_type === 'model-generated';
    generated ||= labelled;
    for (const capture of failure || labelled ? [] : captures) {
      if (knownSourceType(capture, policy) === 'model-generated') generated = true;
      else evidence.push({ source, capture, span: location as Span | undefined });
    }
  }
  if (evidence.length > 0 || !generated) return { evidence, observations: [] };
  const message = 'The only evidence is text that a model wrote.';
  return { evidence, observations: [{ code: 'model_generated_only', message }] };
}

function sentencesOf({ capture: { text }, span }: Evidence): string {
  const { within } = sentencesAround(text, span as Span, 0);
  return plainText(text.slice(within[0]?.start, within.at(-1)?.end));
}

/** A rewording cannot pass without a judge, but a wrong figure in it can be named. */
async function weighRewording({ claim }: Subject, quoted: Evidence[]): Promise<Weighed> {
  const { checkFigures } = await import('./support/figures/index.js');
  const figures = checkFigures(claim, quoted.map(sentencesOf).join('\n\n'));
  const message = 'The answer rewords its envelope, which only a judge can check.';
  return { support: null, observations: figures.length > 0 ? figures : [{ code: 'not_judged', message }] };
}

/** With the judge off, a quote that is there earns `quoted`, and nothing else earns anything. */
export function weighQuotes(subject: Subject, sources: Consulted[], policy: Policy): Weighed | Promise<Weighed> {
  const { evidence, observations } = evidenceOf(sources, policy);
  const quoted = evidence.filter(({ span }) => span);
  if (subject.reworded && quoted.length > 0) return weighRewording(subject, quoted);
  for (const source of new Set(evidence.flatMap(({ span, source }) => (span ? [] : source)))) {
    observations.push({ code: 'not_judged', source, message: 'There is no quote to look for, and the judge is off.' });
  }
  return { earned: quoted.length > 0 ? 'quoted' : undefined, support: null, observations };
}

/** Asks the judge about all of a claim's evidence together. */
export async function weighSupport(
  subject: Subject,
  sources: Consulted[],
  policy: TightenedPolicy,
  judge: Judge,
  call: Pick<SupportRequest, 'signal' | 'caller'>,
): Promise<Weighed> {
  const { evidence, observations } = evidenceOf(sources, policy);
  if (evidence.length === 0) return { support: null, observations };

  const result = await judge.judge({ claim: subject.claim, evidence, minSupport: policy.min_support, ...call });
  const { support } = result;
  for (const { source, ...seen } of result.observations) {
    observations.push(source === undefined ? seen : { ...seen, source: evidence[source]?.source });
  }
  if (
    observations.length === 0 &&
    (support?.label !== 'supported' || !(support.score >= (policy.requested_support ?? 0)))
  ) {
    const message = `The support score ${support?.score ?? 'is unknown, and so'} does not reach the level asked for.`;
    observations.push({ code: 'not_supported', message });
  }
  const passed = observations.length === 0;

  const read: NonNullable<Weighed['read']> = new Map();
  for (const [index, { source, capture, span }] of evidence.entries()) {
    const spans = result.passages[index] ?? [];
    if (read.has(source) || (spans.length === 0 && evidence[index + 1]?.source === source)) continue;
    read.set(source, { capture, spans });
    if (span) continue;
    const aside = spans[0] && outsideMain(capture, spans[0]);
    if (aside) observations.push({ ...aside, source });
    if (!passed && !capture.complete) {
      const message = 'Only part of the source was captured. The rest may bear on the claim.';
      observations.push({ code: 'capture_incomplete', source, message });
    }
  }
  return { earned: passed ? 'verified' : undefined, support, observations, read };
}
