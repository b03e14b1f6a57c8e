const POINTS_BACK = new RegExp(
  [
    String.raw`^["“(]?(?:He|She|They|His|Her|Their|Its|These|Those|Such|Both|Instead|Otherwise|As such|If (?:not|so),|The (?:latter|former|same|others?))\b`,
    String.raw`^(?:This|That)\b(?! (?:document|page|guide|report|policy|section|package|module|library|project)\b)`,
    String.raw`^It\b(?! (?:is|was) (?:\w+ly )?(?:important|possible|necessary|recommended|estimated|believed|likely)\b)`,
    // A pronoun after an opening phrase that names nobody, as in "In 1943, he returned".
    String.raw`^\p{Lu}[^\p{Lu}]{0,50}?(?:,|\d) (?:he|she|they|it|his|her|their|its|this|these)\b`,
    String.raw`^(?:Er|Sie|Diese[rs]?|Dies|Ils?|Elles?|Celui-ci|Celle-ci|Él|Ella|Ell[oa]s|Он[аио]?)\s`,
  ].join('|'),
  'u',
);

/** Whether a sentence opens with a word that needs the sentence before it. */
export const pointsBack = (sentence: string): boolean => POINTS_BACK.test(sentence);
