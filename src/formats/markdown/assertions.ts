/** Text that is a claim only if it asserts something. */
export type Role = 'heading' | 'table header' | 'image' | 'attribution' | 'label';

const anyOf = (list: string) => list.replaceAll(' ', '|');

const MONTHS =
  'jan january feb february mar march apr april may jun june jul july aug august sep sept september oct october nov november dec december';

/** Numbers that name or order something, and measure nothing. */
const LABELS = new RegExp(
  [
    String.raw`^\W{0,4}\d{1,2}(?:\.\d{1,2})*[.):]\s|^\d{1,2}(?:\.\d{1,2})+\s(?=\p{Lu})`,
    String.raw`\b(?:${anyOf('step part section chapter phase option table figure fig\\. appendix top version example question')}) \d+(?:\.\d+)*`,
    String.raw`\b(?:\d{1,2} )?(?:${anyOf(MONTHS)})\b\.?(?: \d{1,2}\b(?!%|[.,]\d))?`,
    String.raw`(?<![$€£¥\d.,])\b(?:19|20)\d\d(?:-\d\d-\d\d|[-–/]\d\d(?:\d\d)?|s)?\b(?![%]|[.,]\d)`,
    String.raw`\b\p{L}{1,12}-?\d+(?:\.\d+)?\p{L}?\b|\b\dD\b|\b\dG\b`,
  ].join('|'),
  'giu',
);
const AMOUNT = /\p{Nd}|\b(?:million|billion|trillion|percent|doubled|tripled|halved)\b/iu;

const VERBS = anyOf(
  'is are was were has have had will cannot does did isn.t aren.t wasn.t weren.t won.t doesn.t didn.t ' +
    'rose fell grew shrank sank won lost sold bought paid made took gave went became began broke led said found quit ' +
    'rises falls grows doubles wins loses sells buys resigns dies fails cures kills causes prevents beats hits closes ' +
    'acquires announces approves confirms denies admits rejects launches unveils reaches exceeds surges soars plunges ' +
    'drops cuts raises reduces improves lowers boosts remains becomes makes takes leads shows says sues quits shuts ' +
    'cause kill cure prevent reduce improve remain can must should',
);
const FINITE_VERB = new RegExp(String.raw`\S\s+(?:${VERBS})\b`, 'i');
/** A participle such as "Sources consulted" or "Lessons learned" labels; it does not assert. */
const PAST_TENSE = new RegExp(
  String.raw`\p{L}(?<!\b(?:and|or|of|the|an?|for|in|on|with))\s+(?!(?:${anyOf(
    'consulted mentioned cited used learned explained compared reviewed considered needed required involved related based ' +
      'advanced detailed selected recommended suggested asked united combined continued revisited defined simplified',
  )})\b)\p{L}{2,}[^e\s]ed\b`,
  'iu',
);
const ASKS = /^\W*(?:what|why|how|who|whom|whose|when|where|which|whether)\b/i;
const ASSERTING_QUESTION =
  /\b(?:(?:did|do) you (?:know|reali[sz]e)|(?:aware|true|surprising|believe|given|now|fact) that|(?:since|because|after|despite)\b.*,)|^(?:isn|wasn|aren|didn|doesn|hasn).t\b|[,;—–]\s*(?:\w+n.t \w+|right|correct|no|(?:but|so|and) \w+.*)\?/i;
const COURTESY = new RegExp(
  `^(?:${[
    '(?:sure|certainly|of course|absolutely|okay|ok|(?:great|good) question|thanks|thank you|hello|hi|good luck)[.!]*$',
    '(?:I )?hope (?:this|that) helps[.!]*$|(?:please )?let me know\\b|feel free to\\b|happy to help[.!]*$',
    "(?:I['’]ll|I will|let me|I can|I['’]m going to) (?:now |also )?(?:search|look|check|find|help|summari[sz]e|fetch)\\b",
    "(?:if you (?:want|need|have|would like)|if you['’]d like)\\b.*\\b(?:let me know|I can|ask)\\b",
    "(?:based on [^,]{1,60}, |\\w+, )?(?:here|below)(?: is| are|['’]s) [^:]*[.:]?$",
  ].join('|')})`,
  'i',
);
/** Where a courtesy goes on to say something more. */
const AFTERTHOUGHT = /\b(?:who|which|because|since|although|though|after|that|why|how|but)\b.*|[;—–].*|: .*/i;
/** Past this length, text is a claim whatever its shape. */
const LONGEST_ASIDE = 500;
const INTRODUCES =
  /\b(?:follow(?:s|ing)|below|includes?|including|are|were|is|says?|said|states?|stated|writes?|wrote|notes?|noted|reports?|reported|shows?|found|reads?)\s*[:：]$/i;

export const wordCount = (text: string): number =>
  text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[\p{L}\p{N}][^\s]*/gu)?.length ?? 0;

/** Whether a text gives an amount. A year, a date, a section number or a name such as Q3 is not one. */
export const hasFigure = (text: string): boolean => AMOUNT.test(text) && AMOUNT.test(text.replace(LABELS, ' '));

/** Whether an English text has a subject and a verb, as opposed to naming a topic. */
export const isClause = (text: string): boolean =>
  !ASKS.test(text) && (FINITE_VERB.test(text) || PAST_TENSE.test(text));

/** Whether a heading, caption or label says something that could be false. */
export const asserts = (text: string): boolean => hasFigure(text) || isClause(text);

export function isTitleCase(text: string): boolean {
  const words = text.match(/\p{L}{4,}/gu) ?? [];
  return words.length > 1 && words.every((word) => /^\p{Lu}|^(?:with|from|into|over|that|than)$/u.test(word));
}

/** Why a sentence is not a claim, or undefined if it is one. In doubt it is one. */
export function reasonToSkip(text: string, role?: Role): string | undefined {
  if (!/[\p{L}\p{N}]/u.test(text)) return 'no words';
  if (role === 'attribution') return role;
  if (text.length > LONGEST_ASIDE || hasFigure(text)) return undefined;
  if (/[?？؟]$/.test(text)) {
    const isStatement =
      !/^\W*(?:is|are|was|were|do|does|did|has|have|can|could|will|would|should|shall|may|want|so|but|and)\b/i.test(
        text,
      ) && isClause(text);
    return isStatement || ASSERTING_QUESTION.test(text) ? undefined : 'question';
  }
  if (role) return isClause(text) ? undefined : role;
  if (COURTESY.test(text) && !isClause(`it ${AFTERTHOUGHT.exec(text)?.[0] ?? ''}`)) return 'conversation';
  if (!/[:：]$/.test(text)) return undefined;
  // A long lead-in nearly always says something, whatever its verb.
  const longest = INTRODUCES.test(text) ? 10 : 6;
  return wordCount(text) > longest || isClause(text.replace(INTRODUCES, '')) ? undefined : 'lead-in';
}
