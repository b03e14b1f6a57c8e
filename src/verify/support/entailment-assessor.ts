import type { Observation } from '../../contract/report.js';
import { type Examination, examine, HOPELESS, type Infer, leastCovered, type Reading, read } from './examine.js';
import { featuresOf, type Head, type Inference, scoreOf, sigmoid } from './features.js';
import { isUnmatched } from './figures/match.js';
import { type Assessment, type Assessor, bestPassage, conflict, hasOtherFigure, isAgainst } from './judge.js';
import { isForeign } from './language.js';
import { type Selection, select } from './select.js';
import type { SourceView } from './source-view.js';
import { splitClaim } from './split-claim.js';
import type { Work } from './types.js';
import { departureIn } from './wording/index.js';

export interface EntailmentModel {
  id: string;
  /** Whether it reads languages other than English. */
  multilingual?: boolean;
  infer(premise: string, hypothesis: string, work: Work): Promise<Inference | null>;
  head(): Promise<Head>;
}

/** The lowest score that keeps wrong passes within the rates that docs/figures/judge.md gives. */
export const MIN_SUPPORT = 0.55;
/** The head is swayed by shared words. It may not pass a claim that the model finds this likely to be contradicted. */
const CONTRADICTION_VETO = 0.2;
/** Nor one with a part that scores under this on its own. */
const PART_VETO = 0.3;
/** An accusation needs the model to be this sure, about a passage that holds this share of the claim's words. */
const [SURE, ON_TOPIC] = [0.95, 1 / 3];

const TOO_LONG: Observation = {
  code: 'too_long_to_judge',
  message: 'The claim and its passage are longer than the judge can read at once. Split the claim into shorter ones.',
};

const ownScore = (head: Head, { pair, inference }: Reading) =>
  scoreOf(head, featuresOf(pair, inference), inference.summary);

function isVetoed(head: Head, { features, parts }: Examination): boolean {
  const modelObjects = features.contradictionChance > CONTRADICTION_VETO || features.entailment < HOPELESS;
  return modelObjects || parts.some((part) => ownScore(head, part) < PART_VETO);
}

const nothingOf = (view: SourceView): Selection => ({ view, chosen: [] });
const emptied = (view: SourceView): SourceView => ({ ...view, units: [], quoted: undefined, postings: new Map() });

/** Judges a claim on all of the views together. */
async function assessJointly(
  claim: string,
  views: SourceView[],
  infer: Infer,
  model: EntailmentModel,
): Promise<Assessment> {
  const undecided = { selections: views.map(nothingOf), figures: [], score: null, observations: [TOO_LONG] };
  if (views.every((view) => select(view, claim, 0).chosen.length === 0))
    return { ...undecided, score: 0, observations: [] };
  const examination = await examine(claim, views, infer);
  if (!examination) {
    // A claim is never cut to fit. One with several statements passes only if each does.
    const parts = splitClaim(claim).filter((part) => part.length < claim.length);
    const each = await Promise.all(parts.map((part) => assessJointly(part, views, infer, model)));
    if (parts.length < 2 || each.some(({ score }) => score === null)) return undecided;
    const weakest = each.reduce((a, b) => (standing(b) < standing(a) ? b : a));
    const selections = views.map((view, at) => ({
      view,
      chosen: [...new Set(each.flatMap((one) => one.selections[at]?.chosen ?? []))],
    }));
    return {
      ...weakest,
      isVetoed: each.some((one) => one.isVetoed),
      selections,
      figures: each.flatMap(({ figures }) => figures),
      weakestPart: async () => parts[each.indexOf(weakest)],
    };
  }

  const head = await model.head();
  const { pair, features, parts } = examination;
  const score = scoreOf(head, features, examination.inference.summary);
  const departure = departureIn(pair);
  const source = pair.selections.findIndex(({ chosen }) => chosen.length > 0);
  const isContradicted = features.contradictionChance > SURE && features.coverage >= ON_TOPIC && score < 0.3;
  const message = `The source says otherwise: ${bestPassage(pair.selections[source] as Selection)}`;
  async function weakestPart(): Promise<string | undefined> {
    const suspect = parts.length === 0 ? leastCovered(claim, views) : undefined;
    const readings = suspect ? [await read(suspect, infer)].filter((reading) => reading !== undefined) : parts;
    const [weakest] = readings.toSorted((a, b) => ownScore(head, a) - ownScore(head, b));
    return weakest && ownScore(head, weakest) < MIN_SUPPORT ? weakest.pair.claim : undefined;
  }
  return {
    selections: pair.selections,
    figures: pair.figures,
    score,
    observations: isContradicted ? [{ code: 'contradicted', source, message }] : [],
    isVetoed: departure !== undefined || isVetoed(head, examination),
    departure,
    weakestPart,
  };
}

/** Orders assessments: any that could pass before any that cannot. */
function standing({ score, figures, isVetoed }: Assessment): number {
  if (score === null) return -1;
  return isVetoed || figures.some(isUnmatched) ? score / 2 : score;
}

/** Judges a claim on its sources together and on each alone, so that one cannot drown another's objection. */
async function assessSources(
  claim: string,
  views: SourceView[],
  infer: Infer,
  model: EntailmentModel,
): Promise<Assessment> {
  const sources = [...new Set(views.filter(({ units }) => units.length > 0).map(({ capture }) => capture.url))];
  const only = (url: string) => views.map((view) => (view.capture.url === url ? view : emptied(view)));
  const groups = sources.length > 1 ? [views, ...sources.map(only)] : [views];
  const [joint, ...alone] = (await Promise.all(groups.map((group) => assessJointly(claim, group, infer, model)))) as [
    Assessment,
    ...Assessment[],
  ];
  if (alone.length === 0) return joint;
  const best = [joint, ...alone].reduce((a, b) => (standing(b) > standing(a) ? b : a));
  const selections = best.selections.map((own, at) =>
    own.chosen.length > 0 ? own : (joint.selections[at] as Selection),
  );
  const against = alone.find(isAgainst) ?? (standing(best) >= 0.5 ? alone.find(hasOtherFigure) : undefined);
  if (!against)
    return { ...best, selections, observations: best.observations.filter(({ code }) => code !== 'contradicted') };
  const source = against.selections.findIndex(({ chosen }) => chosen.length > 0);
  const observations =
    standing(best) >= 0.5 ? [conflict(against.selections[source] as Selection, source)] : against.observations;
  return { ...best, selections, observations };
}

function isForeignSource(view: SourceView, claim: string): boolean {
  const { chosen } = select(view, claim, 600);
  const units = chosen.length > 0 ? chosen.map((index) => view.units[index]) : view.units.slice(0, 40);
  return isForeign(units.map((unit) => unit?.text).join(' '));
}

function unreadable(what: string, source?: number): Observation {
  const message = `${what} is not in English, the only language that this judge reads. Repeat the source's sentence word for word, or choose a judge that reads the language.`;
  return { code: 'language_unsupported', message, ...(source !== undefined && { source }) };
}

/** Assesses claims with a model of entailment and a head that calibrates it. */
export function entailmentAssessor(model: EntailmentModel): Assessor {
  const reads = (text: string) => model.multilingual || !isForeign(text);
  return {
    id: model.id,
    minSupport: MIN_SUPPORT,
    async assess(claim, views, work) {
      const undecided = (observations: Observation[]) => ({
        selections: views.map(nothingOf),
        figures: [],
        score: null,
        observations,
      });
      if (!reads(claim)) return undecided([unreadable('The claim')]);
      const foreign = views.flatMap((view, at) => (!model.multilingual && isForeignSource(view, claim) ? [at] : []));
      const unread = foreign.map((source) => unreadable('The passage', source));
      if (foreign.length > 0 && foreign.length === views.length) return undecided(unread);
      const readable = views.map((view, at) => (foreign.includes(at) ? emptied(view) : view));
      const assessment = await assessSources(
        claim,
        readable,
        (premise, hypothesis) => model.infer(premise, hypothesis, work),
        model,
      );
      // A source that cannot be read matters only if the others do not suffice.
      return standing(assessment) >= MIN_SUPPORT
        ? assessment
        : { ...assessment, observations: [...assessment.observations, ...unread] };
    },
    async opposes(text, claim, work) {
      const inference = reads(text) && reads(claim) ? await model.infer(text, claim, work) : null;
      return inference !== null && sigmoid(inference.contradiction) > SURE;
    },
  };
}
