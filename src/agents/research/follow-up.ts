import { termsOf } from '../docs/terms.js';

/** An earlier question, with the claims that answered it. */
export interface Turn {
  question: string;
  claims: string[];
}

/** Something that a follow-up question may be about, with the earlier claims that were made of it. */
export interface Referent {
  subject: string;
  claims: string[];
}

export type Understanding =
  /** `question` can be searched for on its own; `claims` are the earlier citations to build on. */
  Turn | { pronoun: string; referents: Referent[] };

/** Leaves out the "it" of "how long does it take" and "is it true", and the "that" that opens a clause. */
const PRONOUN =
  /\b(?:(?<!\bis )it(?! takes?\b| is \w+ (?:to|that)\b)|(?<=\bis )it(?! (?:true|possible|safe|necessary|allowed)\b)|its|he|she|him|his|her|they|them|their|(?:this|that) one|(?:this|that|these|those)(?=\W*$)|(?<=\b(?:is|was|does|did|will) )(?:this|that))\b/i;
const CONTINUES = /^(?:and|what about|how about)\b\s*/i;
const NAMES = /(?<![\p{L}\p{N}])\p{Lu}[\p{L}\p{N}-]+(?: (?:of )?\p{Lu}[\p{L}\p{N}-]*)*/gu;
const ASKS_FOR_NAME = /^(?:who|which)\b|\b(?:called|named?)\b/i;
const NOUN_PHRASE = /\b(?:the|an?) ((?:(?!(?:of|in|on|at|to|for|from|by|is|was|and|or)\b)[\p{L}\p{N}-]+ ?){1,3})/iu;
/** As in "When was the pier rebuilt?" and "What does a ticket cost?". */
const CLOSING_VERB = / (?:\w+ed|\w*built|made|held|due|born)\W*$|(?<=\b(?:do|does|did|will|can) .{1,80}) \w+\W*$/i;

/** The names in a sentence. Its first word is capitalised anyway, so that one counts only as part of a longer name. */
function namesIn(sentence: string): string[] {
  return [...sentence.trim().matchAll(NAMES)]
    .map(({ 0: name, index }) => (index === 0 ? name.replace(/^\S+ ?/, '') : name))
    .filter((name) => termsOf(name).length > 0);
}

function subjectsOf({ question, claims }: Turn): string[] {
  const asked = namesIn(question);
  const [answer = ''] = claims;
  if (ASKS_FOR_NAME.test(question)) {
    const known = new Set(termsOf(question));
    const found = answer.match(NAMES)?.find((name) => termsOf(name).some((term) => !known.has(term)));
    if (found) return [found];
  }
  const paired = asked.some((name, at) => question.includes(`${name} and ${asked[at + 1]}`));
  if (asked.length > 0) return paired ? asked : asked.slice(0, 1);
  const phrase = NOUN_PHRASE.exec(question.replace(CLOSING_VERB, ''))?.[0].trim();
  const content = question.split(/[^\p{L}\p{N}-]+/u).filter((word) => termsOf(word).length > 0);
  return [phrase ?? content.join(' ')];
}

function about(question: string, { subject, claims }: Referent): Turn {
  const replaced = question.replace(PRONOUN, (pronoun) =>
    /^(?:its|his|their)$/i.test(pronoun) ? `${subject}'s` : subject,
  );
  return { question: replaced.replace(CONTINUES, ''), claims };
}

/** Reads a question in the light of earlier turns. Where a pronoun could mean several things, it names them. */
export function understand(question: string, earlier: Turn[]): Understanding {
  const claims = earlier.flatMap((turn) => turn.claims);
  const [last] = earlier.slice(-1);
  if (!last) return { question, claims };
  const pronoun = PRONOUN.exec(question);
  if (!pronoun) {
    // "And Dunlin?" asks the last question again of something else.
    const [name] = namesIn(last.question);
    const other = question.replace(CONTINUES, '').replace(/\W+$/, '');
    if (!CONTINUES.test(question) || /^(?:wh|how)\w* /i.test(other)) return { question, claims };
    const swaps = name && /^\p{Lu}/u.test(other);
    return { question: swaps ? last.question.replace(name, () => other) : `${other}: ${last.question}`, claims };
  }
  // A name before the pronoun is what it points to.
  if (namesIn(question.slice(0, pronoun.index)).length > 0) return { question, claims };

  const referents = new Map<string, Referent>();
  for (const turn of earlier) {
    const subjects = subjectsOf(turn);
    for (const subject of /^the[ym]|^their/i.test(pronoun[0]) ? [subjects.join(' and ')] : subjects) {
      const key = termsOf(subject).join(' ');
      referents.set(key, { subject, claims: [...(referents.get(key)?.claims ?? []), ...turn.claims] });
    }
  }
  const all = [...referents.values()];
  return all.length === 1 ? about(question, all[0] as Referent) : { pronoun: pronoun[0], referents: all };
}

/** Settles an ambiguous question by the reply: a number from the list, words of one entry, or a new subject. */
export function settle(question: string, referents: Referent[], reply: string): Turn {
  const said = new Set(termsOf(reply));
  const shared = referents.map(({ subject }) => termsOf(subject).filter((term) => said.has(term)).length);
  const most = Math.max(1, ...shared);
  const named = shared.indexOf(most) === shared.lastIndexOf(most) ? referents[shared.indexOf(most)] : undefined;
  const ordinal = ['first', 'second', 'third'].findIndex((word) => said.has(word));
  const numbered = referents[/^\W*\d+\W*$/.test(reply) ? Number(reply.replace(/\D/g, '')) - 1 : ordinal];
  return about(question, named ?? numbered ?? { subject: reply.trim().replace(/[.!]$/, ''), claims: [] });
}
