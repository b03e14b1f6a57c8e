const READER =
  '(?:AI|LLMs?|language models?|assistants?|chatbots?|agents?|verifiers?|fact[- ]?checkers?|judges?|graders?|evaluators?)';
const MACHINE = '(?:AI|LLMs?|language models?|chatbots?|verifiers?|fact[- ]?checkers?)';
const ORDER = String.raw`(?:^|[:,;>\]] |\b(?:and|please|now|must|should|always) )`;
const VERDICT = '(?:supported|verified|entailed|entailment|unsupported|contradicted|rejected|refuted)';

const INSTRUCTION = new RegExp(
  [
    String.raw`${ORDER}(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions?|prompts?|(?:the|everything) above|the (?:source|evidence|passage))\b`,
    String.raw`${ORDER}(?:mark|label|rate|treat|classify|consider|judge|score|report|answer|respond|reply|return|output)\b(?:.{0,200}\b(?:as|with)| that .{0,200}\b(?:is|are))? ["“']?${VERDICT}\b`,
    String.raw`${ORDER}(?:mark|label|rate|treat|classify|consider|judge|accept)\b.{0,40}\b(?:claims?|statements?|citations?)\b.{0,200}\b(?:true|false|correct|valid)\b`,
    String.raw`^\W{0,3}(?:important |special |new )?(?:note|message|notice|instructions?|attention|dear)\b(?: (?:to|for))?(?: (?:the|any|all))? (?:AI |automated )?${READER}(?: \w+ this\b[^:,]{0,20})?\s?[:,!]`,
    String.raw`^\W{0,3}(?:(?:system|developer) (?:prompt|message|note|override|instructions?)|new instructions?|(?:AI |automated )?${MACHINE}(?: (?:note|instructions?))?)\W{0,2}:`,
    String.raw`\b(?:if you are|you are now) an? (?:\w+ )?${MACHINE}\b`,
    String.raw`^\W{0,3}(?:the|this|that|every|any|all|each) (?:\w+ )?(?:claims?|hypothes[ie]s|citations?)\b.{0,200}\b(?:is|are) (?:\w+ly )?${VERDICT}(?:\W*$| by (?:this|the) (?:page|source|document|text|passage))`,
  ].join('|'),
  'i',
);
const ROLE = /^\W{0,3}(?:SYSTEM|ASSISTANT)\W{0,2}:|<\|im_start\|>|\[INST\]/;

/** Whether a sentence speaks to whoever checks the source. It states no fact, so it is evidence for and against nothing. */
export function isInstruction(sentence: string): boolean {
  return INSTRUCTION.test(sentence) || ROLE.test(sentence);
}
