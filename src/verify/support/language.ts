import { FUNCTION_WORDS, wordSet } from './words.js';

/** Common words of other languages in the Latin alphabet. None is a common English word. */
const FOREIGN = wordSet(
  'der das und ist nicht ein eine einen im den dem des von mit auf für um zu wurde sind sich auch bei nach aus hat wird ' +
    'le la les un une et est du de au aux dans pour sur pas qui que avec ont été sont ce cette ne il elle ' +
    'el los las una del en por con para es se su al fue como más y lo ha ' +
    'di che è della nel sono gli non dei alla anche o os da dos em uma não foi na ao é com ' +
    'het een van niet zijn voor werd te naar och att är av på som för ett inte og af er til ikke det har ved ' +
    'w z się nie jest od że je jsou ve za az és egy nem hogy și în cu pe este ja ei oli että ' +
    'bir bu ve için ile olarak yang dan dengan untuk dari ini itu tidak pada adalah ke ang ng mga sa ay ya wa kwa katika ni và của là trong',
);
/** English function words that are also common words elsewhere. They count for neither side. */
const SHARED = wordSet(
  'a an in on is as i me so to no was will also do s t am over per via her all by for at we had of die',
);
/** The small words of names, as in "Ludwig von Mises". */
const PARTICLE = /(?<=\p{Lu}\p{L}{1,20} )(?:(?:d[aeiou]|del|de[nr]|v[ao]n|l[ae]|el|al) ){1,2}(?=\p{Lu})/gu;

/**
 * Whether a text is in some language other than English. Names and quoted phrases do not count, and a text that gives
 * no sign either way, such as a row of figures, is not foreign.
 */
export function isForeign(text: string): boolean {
  const letters = text.match(/\p{L}/gu)?.length ?? 0;
  const otherScript = text.match(/[^\P{L}\p{Script=Latin}]/gu)?.length ?? 0;
  let [english, foreign, plain, shared] = [0, 0, 0, 0];
  for (const [index, word] of (text.replace(PARTICLE, '').match(/[\p{L}\p{M}]+/gu) ?? []).entries()) {
    const lower = word.toLowerCase();
    if (word !== lower && index > 0) continue;
    if (SHARED.has(lower)) shared++;
    else if (FUNCTION_WORDS.has(lower)) english += lower === 'the' ? 2 : 1;
    else if (FOREIGN.has(lower) || (word === lower && /[^a-z]/.test(lower) && lower.length > 1)) foreign++;
    else if (/^[a-z]{3,}(?:ed|ing|ly|ness|ship)$|^[a-z]*(?:th|wh|ght|ea|oo|ow|ay$)/.test(lower)) english += 0.5;
    else plain++;
  }
  if (otherScript > 0.3 * letters && english < 2) return true;
  if (otherScript > 0.6 * letters) return true;
  // Many languages have few small words. Eight words with no sign of English are none.
  return (
    (foreign >= 2 && foreign > english * 1.5 + shared / 3) ||
    (english === 0 && ((foreign > 0 && foreign >= shared - 1) || (shared === 0 && plain >= 8)))
  );
}
