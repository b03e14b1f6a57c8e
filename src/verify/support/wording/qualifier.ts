import { splitSentences } from '../../../text/sentences.js';
import { splitClaim } from '../split-claim.js';
import { quoted, termsOf } from '../words.js';

/** Words with which a source stops short of asserting something. */
interface Qualifier {
  name: string;
  /** The qualifier with what it governs, which is the rest of its clause. */
  governs: RegExp;
  /** Words with which a claim is as careful. */
  keptBy: RegExp;
}

const anyOf = (list: string) => new RegExp(String.raw`\b(?:${list.replaceAll(' ', '|').replaceAll('_', ' ')})`, 'i');
/** A further clause or a second verb with its own auxiliary is asserted again. */
const clauseAfter = (words: string) =>
  new RegExp(
    String.raw`\b(?:${words})\b(?:(?!,\s|;| (?:but|while|because|although|after|and (?:is|are|was|were|has|have|had|will)) ).)*`,
    'g',
  );

const DOUBT = String.raw`may\b might could can\b would possib potential perhaps probabl likel unlikel suggest appear seem sometimes`;
const SPEECH = String.raw`sa(?:y|id) according claim alleg accus report believ suspect assert argu stat(?:e[sd]|ing)\b thought think consider charge suppos purport rumo`;
const INTENT = String.raw`will\b would plan expect intend aim hop propos schedul forecast project predict want seek sought going_to set_to due\b upcoming tr(?:y|ie) attempt agree deal`;

const QUALIFIERS: Qualifier[] = [
  {
    name: 'doubt',
    governs: clauseAfter(
      'may|might|could|[Pp]ossibly|[Pp]erhaps|potentially|probably|(?:appears?|seems?|likely) to|suggests? that',
    ),
    keptBy: anyOf(`${DOUBT} allow permit entitle option right_to free_to able_to risk_of_being ${SPEECH}`),
  },
  {
    name: 'attribution',
    governs: clauseAfter(
      '[Aa]llegedly|[Rr]eportedly|[Ss]upposedly|[Pp]urportedly|alleg(?:e[sd]?|ing)|claim(?:s|ed|ing)? (?:that|to)|(?:accused|suspected) of|(?:once|long) (?:believed|thought)',
    ),
    keptBy: anyOf(`${DOUBT} ${SPEECH}`),
  },
  {
    name: 'plan',
    governs: clauseAfter(
      '(?<!(?:who|that|which|you) )(?:plans?|planning|intends?|aims?|hopes?|(?:is|are) (?:expected|scheduled|forecast|projected|set|due)) to|(?:has|have) proposed|proposes|(?:tried|attempted) to|agreed to (?:buy|acquire|sell|merge)|(?<=(?:bill|proposal|plan|amendment) )would',
    ),
    keptBy: anyOf(`${DOUBT} ${INTENT} should`),
  },
];

/** A sentence with this share of a statement's words is where the statement comes from. */
const SAME_STATEMENT = 0.6;

const shareIn = (terms: string[], text: string) => {
  const held = termsOf(text);
  return terms.filter((term) => held.has(term)).length / terms.length;
};

function droppedHedge(claim: string, terms: string[], sentence: string): string | undefined {
  for (const { name, governs, keptBy } of QUALIFIERS) {
    if (keptBy.test(claim)) continue;
    const asserted = shareIn(terms, sentence.replace(governs, ''));
    const clause = asserted <= 0.5 && sentence.match(governs)?.find((words) => shareIn(terms, words) >= 0.5);
    if (clause) return `The source says ${quoted(clause.replace(/\.$/, ''))}; the claim leaves out the ${name}.`;
  }
  return undefined;
}

/** "Even if" and "asked if" set no condition. */
const CONDITION =
  /(?<!\b(?:even|as|ask\w*|see|know|wonder\w*|unclear|sure|check\w*|determine) )\b(?:if(?! (?:any|not|so|ever|needed|necessary)\b)|unless|provided that|(?:as|so) long as|on condition that|only (?:for|when|after|with)|except)\b(?:(?!,\s|;).)*/i;
/** A finding or a dose for one group is not one for all. */
const GROUP =
  /^(?:In|For|Among) (?:\w+ )?(?:children|infants|adults|patients|women|men|smokers)\b[^,]*(?=,)|\b[Ii]n (?:mice|rats|vitro)\b/;
const CONDITIONAL = anyOf(
  String.raw`if\b unless when provid as_long condition only except subject_to depend some certain case usual general typical most\b`,
);
const MODAL = /\b(?:may|might|can|could|would)\b/g;

function droppedCondition(claim: string, terms: string[], sentence: string): string | undefined {
  const condition = (CONDITION.exec(sentence) ?? GROUP.exec(sentence))?.[0];
  if (!condition || CONDITIONAL.test(claim)) return undefined;
  // A "can" that the claim adds stands for the condition.
  if (claim.match(MODAL)?.some((modal) => !sentence.includes(modal))) return undefined;
  const rest = sentence.replace(condition, '');
  const [main, claimed] = [termsOf(rest), termsOf(claim)];
  const own = [...termsOf(condition)].filter((term) => !main.has(term));
  const kept = own.filter((term) => claimed.has(term)).length;
  // The claim must be the main clause and little else, or its own words may be the condition reworded.
  const isMain = terms.every((term) => main.has(term) || own.includes(term));
  if (!isMain || kept >= own.length / 2) return undefined;
  return `The source says ${quoted(condition.replace(/\.$/, ''))}; the claim leaves out the condition.`;
}

/** What a claim says, what a source says that falls short of it, and what in the source would bear it out after all. */
const OVERSTATEMENTS = [
  {
    strong: /\b(?:caus(?:e[sd]?|ing)|leads? to|led to|(?:lower|reduce|raise|increase|prevent|improve|cut)s)\b/,
    weak: /\b(?:(?:associated|correlate[sd]) with|linked (?:to|with))\b/,
    borneOutBy: /\b(?:caus\w+|lead\w* to|led to|because|due to|(?:lower|reduce|raise|increase|prevent|improve|cut)s)\b/,
  },
  {
    strong: /\b(?:must|shall|(?:required|obliged) to|mandatory)\b/,
    weak: /\b(?:should|may|recommended|encouraged|advised|optional)\b/,
    borneOutBy: /\b(?:must|shall|requir\w+|oblig\w+|mandat\w+|need\w*|necessary|ha(?:s|ve) to|only)\b/,
  },
];

function overstated(claim: string, sentence: string): string | undefined {
  for (const { strong, weak, borneOutBy } of OVERSTATEMENTS) {
    const [ours, theirs] = [strong.exec(claim)?.[0], weak.exec(sentence)?.[0]];
    if (ours && theirs && !weak.test(claim) && !borneOutBy.test(sentence))
      return `The claim says ${quoted(ours)} where the source says only ${quoted(theirs)}.`;
  }
  return undefined;
}

/** A statement that the source makes only with a doubt, an attribution, a plan or a condition, or in weaker words. */
export function droppedQualifier(claim: string, evidence: string): string | undefined {
  // What follows a "but" qualifies nothing before it.
  const sentences = splitSentences(evidence).flatMap(({ start, end }) =>
    evidence.slice(start, end).split(/, but (?!only|not)/),
  );
  for (const statement of splitClaim(claim)) {
    const terms = [...termsOf(statement)];
    if (terms.length < 2) continue;
    const origins = sentences.filter((sentence) => shareIn(terms, sentence) >= SAME_STATEMENT);
    const faults = origins.map(
      (sentence) =>
        droppedHedge(claim, terms, sentence) ??
        droppedCondition(claim, terms, sentence) ??
        overstated(statement, sentence),
    );
    // One sentence that says it outright is enough, if it holds as much of the statement.
    const best = Math.max(...origins.map((sentence) => shareIn(terms, sentence)));
    const nearest = faults.filter((_, at) => shareIn(terms, origins[at] as string) === best);
    if (nearest.length > 0 && nearest.every(Boolean)) return nearest[0];
  }
  return undefined;
}
