import { leadInsOf } from './lead-in.js';
import type { SourceView } from './source-view.js';
import type { Unit } from './units.js';
import { NEGATION, termsOf } from './words.js';

/** The flags `i` and `u`, and Unicode classes, would make these take ten times as long to compile. */
function pattern(...forms: string[]): Pick<RegExp, 'test'> {
  const expression = new RegExp(forms.join('|'));
  return { test: (text) => expression.test(text.slice(0, 400).toLowerCase()) };
}

const UNTRUE = String.raw`(?:false|untrue|wrong|incorrect|inaccurate|mistaken|misleading|baseless|unfounded|nonsense|fake|fabricated|made up|a (?:\w+ )?(?:myth|lie|hoax|misprint|typo|misconception|fabrication)|an? (?:error|mistake)(?=\W*$|,| and)|in error|retracted|withdrawn|debunked|disproved|disproven|refuted)`;
const TRUE = '(?:true|correct|accurate|right|the case|so)';
const SAID =
  '(?:claim|statement|assertion|figure|number|report|story|rumou?r|allegation|finding|result|sentence|estimate|announcement|information|belief|idea|account|conclusion|headline)s?';
const THAT = `(?:(?:this|that|these|those|such|the (?:above|previous|preceding|earlier|last|original))(?: ${SAID})?|the ${SAID}(?: above)?|the above|it|which)`;
const ADVERBS = String.raw`(?:,? (?:however|though|in fact|later|since|now|just|quite|also|all|\w+ly),?)*`;
const OPENING = String.raw`^\W*(?:(?:but|however|yet|except|unfortunately|in fact|actually|of course|update|note|editor['’]s note|we now know(?: that)?|only)\W+)*`;

/** A sentence that takes back the one before it. */
const TAKES_BACK = pattern(
  String.raw`${OPENING}${THAT}${ADVERBS}(?: (?:is|was|are|were|(?:has|have|had)${ADVERBS} been|proved(?: to be)?|turn(?:ed|s) out to be)|['’]s)${ADVERBS}(?: (?:found|shown|proved|proven)(?: to be)?)? (?:${UNTRUE}|(?:not|no longer) ${TRUE})\b(?! (?:by default|if|when|unless|to|that|for|otherwise)\b)`,
  String.raw`${OPENING}${THAT}${ADVERBS} (?:(?:is|was|are|were)n['’]t ${TRUE}|(?:never|did not|didn['’]t) happen(?:ed)?)\b`,
  String.raw`${OPENING}(?:none of (?:this|that|it) (?:is|was) true|or so \w+|not (?:true|so|really)[.!,:]|(?:fact|verdict|rating|fact[- ]check)?\W*(?:false|wrong|untrue|incorrect)(?:[.!]|$)|(?:correction|retraction|erratum|retracted)\s?[:.\])]|just kidding)`,
  String.raw`\b(?:retract(?:ed|s)?|withdr[ae]wn?|debunked|disproved|refuted) (?:this|that|the) ${SAID}(?! that| of| about)`,
  String.raw`^\W*(?:(?:aber|doch) )?(?:das|dies|diese (?:aussage|behauptung|angabe|meldung|zahl)) (?:(?:ist|war) (?:\S+ )?(?:falsch|unwahr|nicht wahr|ein mythos)|stimmte? (?:\S+ )?nicht|wurde (?:\S+ )?(?:zurückgezogen|widerlegt|widerrufen))`,
  String.raw`^\W*(?:mais )?(?:c['’]|ce |cela |ceci |cette \S+ )(?:(?:est|était) (?:\S+ )?fau(?:x|sse)|n['’]est pas vrai|a été (?:démenti|retiré))`,
  String.raw`^\W*(?:pero |ma |mas )?(?:(?:es[ot]o?|is[st]o|questo|ciò|(?:es[st]?a|questa) \S+) )?(?:(?:es|era|fue|é|è) (?:\S+ )?fals[oa]|(?:no es|não é|non è) (?:cierto|verdade?|vero))(?! que| che)`,
  String.raw`^\W*(?:dat|dit) (?:is (?:onjuist|niet waar)|klopt niet)|^(?:но )?это (?:\S+ )?(?:неправда|ложь|не так|неверно)|^to nieprawda`,
  '^(?:但是?|然而)?，?(?:这|這|此|该|該|上述).{0,6}(?:是(?:错误|錯誤|假|谣言|謠言)|不(?:属实|屬實|正确|正確|是真|是事实)|撤回)|^(?:しかし、?)?(?:これ|それ|この.{1,4})は.{0,4}(?:誤り|間違い|嘘|デマ|事実では(?:ない|ありません)|撤回)|^(?:이는|이것은) (?:사실이 아|거짓)|^(?:هذا|وهذا) (?:غير صحيح|خطأ)',
  String.raw`^\W*(?:korrektur|berichtigung|rectificatif|corrección|correção|rettifica|исправление|訂正|更正)\s?[:：]`,
);

/** A lead-in or heading that disowns what follows it. */
const DISOWNS = pattern(
  String.raw`^\W*(?:(?:an?|the|some|common|popular|top|\d+) )*(?:myths?|misconceptions?|falsehoods?|hoax(?:es)?|rumou?rs?|false(?: ${SAID})?|(?:retracted|withdrawn|debunked)(?: ${SAID})?|mythos|mythe|mito|falsch|faux|falso|миф|谣言|誤り)(?: #?\d+| debunked| about [^.:]{1,60})?\s?[:：.]?$`,
  String.raw`\b(?:following|next|below)\b.{0,40}\b(?:is|are|was|were|been) (?:all )?(?:${UNTRUE}|not ${TRUE}|myths)\b`,
  String.raw`\b(?:(?:false|wrong|incorrect|erroneous|mistaken)ly (?:\w+ )?(?:\w+ )?(?:claim|report|state|said|say|wr[io]te|assert)\w*|do not believe|(?:false|debunked|retracted) ${SAID})\b[^.]{0,40}:$`,
  // The items finish a sentence that denies them. After "if" the denial is only the occasion for the list.
  String.raw`^(?!.*\b(?:if|when|why|unless|what|that)\b).*(?:\b(?:(?:do|does|must|may|should|shall|can|will) not|never|cannot|(?:do|does|must|should|ca|wo)n['’]t)(?: ever| do| cover| include| apply to| allow| permit)?|\bnot (?:allowed|permitted|covered)(?: to)?|\b(?:prohibited|forbidden)(?: to| from)?)(?: (?:any of )?the following)?:$`,
  String.raw`\b(?:(?:is|was) (?:false|untrue|not true|a myth)|no (?:evidence|proof)) that:$`,
);

/** Words with which a writer turns against what was just said. */
const TURNS =
  /\b(?:in (?:fact|reality|truth)|actually|turn(?:ed|s) out|revised|corrected|no longer|on the contrary|the (?:truth|opposite|reverse)|denie[sd]|reversed|overturned|rescinded|revoked)\b/i;

/** Whether a sentence should be read with the one before it, because it may undo it. */
export const mayRetract = (sentence: string): boolean => TAKES_BACK.test(sentence) || TURNS.test(sentence);

/** The words beside a run of units that plainly retract it, unless the claim repeats them too. */
export function retractionOf(view: SourceView, first: number, last: number, repeated?: Unit): string | undefined {
  const next = view.units[last + 1];
  if (next && !next.isHeading && !next.isRow && TAKES_BACK.test(next.text)) return next.text;
  return leadInsOf(view, first).find(({ text }) => text !== repeated?.text && DISOWNS.test(text))?.text;
}

/** The sentence after a run of units, if it turns against it or repeats it with a denial. Only a model can say more. */
export function objectionTo({ units }: SourceView, last: number, claim: string): string | undefined {
  const next = units[last + 1];
  if (!next || next.isHeading || next.isRow) return undefined;
  const [ours, theirs] = [termsOf(claim), termsOf(next.text)];
  const shared = [...theirs].filter((term) => ours.has(term)).length;
  const denies =
    NEGATION.test(next.text) !== NEGATION.test(claim) &&
    shared >= 0.7 * theirs.size &&
    (shared > 0 || next.text.length < 40);
  return denies || TURNS.test(next.text) ? next.text : undefined;
}
