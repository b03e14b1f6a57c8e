import { splitSentences } from '../../text/sentences.js';
import { FUNCTION_WORDS, NEGATION, termsOf, wordSet } from './words.js';

const VERBS = wordSet(
  'is are was were has have had does did do will would can could may might must should cannot ' +
    'became began bought broke brought built came chose drew drove fell fought found gave got grew held kept knew led left ' +
    'lost made met paid quit ran rose said sang sat saw sent sold spent spoke stood struck taught told took went won wore wrote ' +
    'allows appears becomes causes comes consists contains continues employs features gives helps holds improves includes ' +
    'involves leads lives makes means offers operates owns plays produces provides reduces remains requires runs says serves takes uses',
);
const ADVERB = /^(?:also|then|later|now|still|never|often|soon|subsequently|\p{Ll}{3,}ly)$/u;
const PRONOUN = /^(?:he|she|it|they|we|there|this)$/i;
const JOINT =
  /;\s+|,?\s+(?:and|but|because|after|even though)\s+|,\s+(?:while|whereas|yet|although|though|so|which|who)\s+/g;
/** After these, what follows "and" may still be what was said, denied or supposed, and no claim of its own. */
const EMBEDS = /\b(?:if|unless|whether|either|that|said|says|denie[sd]|claim(?:s|ed)|believe[sd]?|alleged)\b/i;
const SUBORDINATE = /^(?:if|when|while|although|unless|because)\b/i;
const LONGEST_SUBJECT = 12;

const isVerb = (word = '') =>
  VERBS.has(word.replace(/n['’]t$|[.,]$/, '')) || /^\p{Ll}{2,}[^e\W]ed[.,]?$|^(?:agreed|died)[.,]?$/u.test(word);

/** The place of a clause's first verb, or -1. After "the" or "a", a participle only describes a noun. */
function verbAt(words: string[]): number {
  return words.findIndex(
    (word, at) =>
      isVerb(word) &&
      !/^(?:the|an?|of|to|its|his|her|their|with|in|for)$/i.test(words[at - 1] ?? '') &&
      !/^(?:called|named|titled|based|known)$/.test(word),
  );
}

function subjectOf(clause: string): string | undefined {
  const words = clause.split(' ');
  let verb = verbAt(words);
  while (ADVERB.test(words[verb - 1] ?? '')) verb--;
  return verb > 0 && verb <= LONGEST_SUBJECT
    ? words
        .slice(0, verb)
        .join(' ')
        .replace(/,(?: (?:which|who))?$/, '')
    : undefined;
}

const isBalanced = (text: string) =>
  text.split('(').length === text.split(')').length && text.split(/["“”]/).length % 2 === 1;

/** What follows a joint as a claim of its own, if it is one. */
function standAlone(left: string, joint: string, right: string): string | undefined {
  const words = right.split(' ');
  // A pronoun with its verb opens a clause even where the verb before the joint is not one that we know.
  const isClause =
    verbAt(left.split(' ')) > 0 ||
    (termsOf(left).size > 2 && !SUBORDINATE.test(left) && PRONOUN.test(words[0] ?? '') && joint.startsWith(','));
  if (!isClause || !isBalanced(left) || termsOf(right).size === 0) return undefined;
  if (joint.startsWith(';')) return verbAt(words) > 0 ? right : undefined;
  if (/which|who/.test(joint)) {
    const name = /\p{Lu}[\p{L}.'’-]+(?: \p{Lu}[\p{L}.'’-]+){0,3}$/u.exec(left.slice(-80))?.[0];
    const isClause = isVerb(words[ADVERB.test(words[0] ?? '') ? 1 : 0]);
    return isClause ? `${/who/.test(joint) ? (name ?? 'Someone') : 'It'} ${right}` : undefined;
  }
  if (EMBEDS.test(left) && !joint.startsWith(',')) return undefined;
  const verb = verbAt(words);
  // Only a past event is asserted by "after": "after it is signed" supposes one.
  if (/after/.test(joint) && (verb < 1 || !/ed[.,]?$|^(?:was|were|had)$/.test(words[verb] as string))) return undefined;
  if (verb === 0 || (verb === 1 && ADVERB.test(words[0] as string))) {
    const subject = subjectOf(left);
    // "Was built in 1990 and closed in 2001" shares its "was", and "was not built and closed" perhaps its "not".
    const passive = /\b(?:is|are|was|were)(?= (?:\w+ly )?(?:\w+ed|built|made|sold|written|held)\b)/.exec(left)?.[0];
    const sharesPassive =
      passive && !VERBS.has(words[verb] as string) && /^(?:by|in|on|at|to|for|as|from)$/.test(words[verb + 1] ?? '');
    // In "makes iron and refined copper" the participle describes a noun.
    const isPresent = /s$/.test(left.split(' ')[verbAt(left.split(' '))] ?? '') && !/\b(?:is|was|has)\b/.test(left);
    if (
      isPresent &&
      !VERBS.has(words[verb] as string) &&
      /^\p{Ll}/u.test(words[verb + 1] ?? '') &&
      !FUNCTION_WORDS.has(words[verb + 1] as string)
    )
      return undefined;
    const sharesNegation =
      NEGATION.test(left) &&
      joint.trim() === 'and' &&
      !/^(?:is|are|was|were|has|have|had|did|does)$/.test(words[verb] as string);
    return subject && !sharesNegation && !isVerb(left.split(' ').at(-1))
      ? `${subject} ${sharesPassive ? `${passive} ` : ''}${right}`
      : undefined;
  }
  const subject = words.slice(0, Math.max(0, verb));
  const isPlainSubject = subject.every((word) => !/,$|^(?:that|which|who|when|where|and)$/.test(word));
  const opensClause =
    joint.startsWith(',') ||
    PRONOUN.test(words[0] ?? '') ||
    FUNCTION_WORDS.has(words[0] ?? '') ||
    (verb <= 2 && !/^(?:to|by)$/.test(words[verb + 1] ?? ''));
  return verb > 0 && verb <= 6 && isPlainSubject && opensClause ? right : undefined;
}

function splitSentence(sentence: string): string[] {
  const parts: string[] = [];
  let rest = sentence;
  const joints = new RegExp(JOINT);
  for (let joint = joints.exec(rest); joint; joint = joints.exec(rest)) {
    const left = rest.slice(0, joint.index);
    const right = standAlone(left, joint[0], rest.slice(joints.lastIndex));
    if (!right) continue;
    parts.push(left);
    rest = right;
    joints.lastIndex = 0;
  }
  return [...parts, rest];
}

/** No claim has a sentence this long, and looking for clauses in one would take the square of its length. */
const LONGEST_SENTENCE = 2000;

/**
 * The separate statements of an English claim: its sentences, and the clauses that "and", "but", "which" or a
 * semicolon join, each with its subject. A claim that makes one statement comes back alone.
 */
export function splitClaim(claim: string): string[] {
  const sentences = splitSentences(claim).map(({ start, end }) => claim.slice(start, end).replace(/\s+/g, ' '));
  const parts = sentences.flatMap((sentence) =>
    sentence.length > LONGEST_SENTENCE ? [sentence] : splitSentence(sentence),
  );
  if (parts.length <= 1) return [claim];
  return parts.map((part) => part.charAt(0).toUpperCase() + part.slice(1) + (/[.!?:]["”’)]?$/.test(part) ? '' : '.'));
}
