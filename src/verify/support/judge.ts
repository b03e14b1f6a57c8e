import type { Span } from '../../contract/capture.js';
import type { Observation } from '../../contract/report.js';
import { oversize } from './claim-size.js';
import { figureObservation } from './figures/index.js';
import { type FigureMatch, isUnmatched } from './figures/match.js';
import { objectionTo, retractionOf } from './retraction.js';
import type { Selection } from './select.js';
import { type SourceView, viewOf } from './source-view.js';
import type { Judge, SupportRequest, SupportResult, Work } from './types.js';
import type { Unit } from './units.js';
import { findRepetition } from './verbatim.js';
import { NEGATION, quoted } from './words.js';

/** What a model made of a claim. */
export interface Assessment {
  selections: Selection[];
  figures: FigureMatch[];
  /** Null where the model could not say. */
  score: number | null;
  /** Findings that stand whatever the score. */
  observations: Observation[];
  /** Set where something speaks against the claim that its score does not show. Such a claim never passes. */
  isVetoed?: boolean;
  /** Where the claim's wording departs from the source's, as a message. */
  departure?: string;
  /** The part of a compound claim that has the least support. Asked for only when the claim fails. */
  weakestPart?: () => Promise<string | undefined>;
}

/** The part of a judge that needs a model. */
export interface Assessor {
  id: string;
  /** The lowest score that verifies a claim, unless the policy sets another. */
  minSupport: number;
  assess(claim: string, views: SourceView[], work: Work): Promise<Assessment>;
  /** Whether a text says the opposite of a claim. */
  opposes(text: string, claim: string, work: Work): Promise<boolean>;
}

/** The source says the very words, so nothing is estimated. */
const REPEATED = 1;
const RETRACTED = 0.02;
/** A claim with a finding against it is never reported as more likely supported than not. */
const FAULTED = 0.49;
/** Vetoed claims that would otherwise pass are about as often right as wrong. */
const VETOED = 0.5;

const spanOf = ({ start, end }: Span): Span => ({ start, end });
const spansOf = ({ view, chosen }: Selection) => chosen.map((index) => spanOf(view.units[index] as Unit));

export const isAgainst = ({ observations }: Assessment): boolean =>
  observations.some(({ code }) => code === 'contradicted');

/** Whether a source gives another value for the one thing that a claim measures, in nearly the claim's own words. */
export function hasOtherFigure({ figures }: Assessment): boolean {
  const unmatched = figures.filter(isUnmatched);
  return (
    unmatched.length === 1 &&
    unmatched.every(({ figure, rival, isReplaced }) => {
      const terms = [...figure.context.keys()];
      return (
        rival !== undefined &&
        (isReplaced || terms.length <= 2) &&
        terms.length > 0 &&
        terms.filter((term) => rival.context.has(term)).length >= terms.length / 2
      );
    })
  );
}

function retracted(words: string, source: number): Observation {
  return {
    code: 'not_supported',
    source,
    message: `The source has these words, but takes them back: ${quoted(words)}`,
  };
}

/** The result for a claim that repeats whole sentences of a source, if it does. */
async function judgeRepetition(
  assessor: Assessor,
  request: SupportRequest,
  views: SourceView[],
): Promise<SupportResult | undefined> {
  const { claim } = request;
  const found = views.map((view) => findRepetition(view, claim));
  if (!found.some(Boolean)) return undefined;
  const passages = views.map(({ units }, at) => {
    const { first = 0, last = -1, leadIn } = found[at] ?? {};
    return [...units.slice(first, last + 1), ...(leadIn ? [leadIn] : [])].map(spanOf);
  });
  const observations: Observation[] = [];
  for (const [at, one] of views.entries()) {
    const run = found[at];
    if (!run) continue;
    const objection = objectionTo(one, run.last, claim);
    const words =
      retractionOf(one, run.first, run.last, run.leadIn) ??
      (objection && (await assessor.opposes(objection, claim, request)) ? objection : undefined);
    if (words) observations.push(retracted(words, at));
  }
  if (observations.length > 0) return { support: { label: 'unsupported', score: RETRACTED }, observations, passages };

  // The other sources need not support it too, but none may say otherwise.
  for (const [at, other] of views.entries()) {
    if (found[at] || oversize(claim)) continue;
    if (views.some(({ capture }, index) => found[index] && capture === other.capture)) {
      passages[at] = (other.quoted ?? []).map((index) => spanOf(other.units[index] as Unit));
      continue;
    }
    const alone = await assessor.assess(claim, [other], request);
    passages[at] = spansOf(alone.selections[0] as Selection);
    if (isAgainst(alone) || hasOtherFigure(alone)) observations.push(conflict(alone.selections[0] as Selection, at));
  }
  const isClear = observations.length === 0;
  return {
    support: { label: isClear ? 'supported' : 'unsupported', score: isClear ? REPEATED : FAULTED },
    observations,
    passages,
  };
}

/** The best passage of a selection, in quotation marks. */
export const bestPassage = ({ view, chosen }: Selection): string => quoted(view.units[chosen[0] ?? -1]?.text ?? '');

export function conflict(against: Selection, source: number): Observation {
  return {
    code: 'sources_conflict',
    source,
    message: `One source supports the claim, but another says otherwise: ${bestPassage(against)}`,
  };
}

/** Retractions beside the best passage of a reworded claim, unless the claim is itself about the retraction. */
function retractions(claim: string, selections: Selection[]): Observation[] {
  if (
    NEGATION.test(claim) ||
    /\b(?:false|wrong|myth|retract|withdr|untrue|incorrect|mistake|misconception|error|debunk|prohibit|forbid|exclu|avoid|ban(?:s|ned)?\b)/i.test(
      claim,
    )
  )
    return [];
  return selections.flatMap(({ view, chosen: [best] }, source) => {
    const words = best === undefined ? undefined : retractionOf(view, best, best);
    return words ? [retracted(words, source)] : [];
  });
}

async function doubt(assessment: Assessment, score: number): Promise<Observation> {
  if (assessment.departure) return { code: 'not_supported', message: assessment.departure };
  const part = await assessment.weakestPart?.();
  if (assessment.selections.every(({ chosen }) => chosen.length === 0)) {
    return { code: 'not_supported', message: 'Nothing in the source bears on the claim.' };
  }
  if (part)
    return { code: 'not_supported', message: `The source does not support this part of the claim: ${quoted(part)}` };
  const message =
    score < 0.5
      ? 'The source does not support the claim.'
      : 'The source may support the claim, but the judge is not sure enough.';
  return { code: 'not_supported', message };
}

/** A judge around a model. Code decides what it can: repeated sentences, retractions and figures. */
export function judgeWith(assessor: Assessor): Judge {
  async function judge(request: SupportRequest): Promise<SupportResult> {
    const { claim, evidence, minSupport = assessor.minSupport, signal } = request;
    signal?.throwIfAborted();
    const views = await Promise.all(evidence.map(viewOf));
    const repetition = await judgeRepetition(assessor, request, views);
    if (repetition) return repetition;

    const tooLong = oversize(claim);
    if (tooLong) return { support: null, observations: [tooLong], passages: views.map(() => []) };
    const assessment = await assessor.assess(claim, views, request);
    const passages = assessment.selections.map(spansOf);
    if (assessment.score === null) return { support: null, observations: assessment.observations, passages };
    const observations = [...assessment.observations, ...assessment.figures.filter(isUnmatched).map(figureObservation)];
    if (assessment.score >= Math.min(0.5, minSupport)) observations.push(...retractions(claim, assessment.selections));
    const ceiling = observations.length > 0 ? FAULTED : assessment.isVetoed ? VETOED : 1;
    const score = Math.min(assessment.score, ceiling);
    if (observations.length === 0 && (assessment.isVetoed || score < minSupport))
      observations.push(await doubt(assessment, score));
    const label = isAgainst(assessment) ? 'contradicted' : observations.length === 0 ? 'supported' : 'unsupported';
    return { support: { label, score }, observations, passages };
  }
  return { id: assessor.id, judge };
}
