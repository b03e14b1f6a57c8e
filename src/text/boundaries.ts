import { isUnspaced } from './characters.js';
import type { Span } from './sentences.js';

/** Stands for the cut in the patterns below, which read a few characters to each side of it. */
const CUT = '\0';

const rule = (...patterns: string[]) => new RegExp(patterns.join('|').replaceAll('¦', '\\x00'), 'u');

const NUMERAL = '[\\p{Nd}〇零一二两兩三四五六七八九十百千万萬億亿兆]';
const JOINER = "[-‐‑–−.,:/'’٫٬．·⁄∕×：／]";
const GROUP_SPACE = '[ \\u00A0\\u2009\\u202F]';
const SCALE =
  '(?:thousand|[mb]illion|trillion|milliard|mill[oó]n|milh|mi(?:lio|ljo)|Million|Milliard|Mio|Mrd|lakh|crore|(?:bn|mn|tn)\\b|млн|млрд|тыс|миллион|миллиард)';

const IN_NUMBER = rule(
  `${NUMERAL}¦${NUMERAL}`,
  // The decimal point, the minus signs and the scales of Chinese, Japanese and Korean.
  String.raw`${NUMERAL}(?:[点點]¦|¦[点點])${NUMERAL}|(?:[负負－▲△]|零下|マイナス)¦${NUMERAL}|\p{Nd}¦[천만억조]`,
  // A whole number and its fraction.
  String.raw`\p{Nd}(?:¦${GROUP_SPACE}|${GROUP_SPACE}¦)(?:[¼-¾⅐-⅞]|\d[/⁄]\d\d?(?![\d/]))`,
  String.raw`\p{Nd}${JOINER}¦\p{Nd}|\p{Nd}¦${JOINER}\p{Nd}`,
  String.raw`(?<![\p{Nd}.,])\p{Nd}{1,3}(?:¦${GROUP_SPACE}|${GROUP_SPACE}¦)\p{Nd}{3}(?![\p{Nd}.,]?\p{Nd})`,
  // A sign, comparison or currency before it, and a unit, exponent or scale after it, are part of a number.
  String.raw`(?:[-‐‑‒–−+±<>≤≥＜＞≦≧⩽⩾~∼≈\p{Sc}^]|− |(?:^|[\s(-])\.)¦[\p{Sc}.]?\p{Nd}`,
  String.raw`\p{Nd}¦(?:${GROUP_SPACE}?[%‰％٪]|[°^⁰¹²³⁴-⁻¼-¾⅐-⅞]|\s${SCALE})`,
  '[⁰¹²³⁴-⁻]¦[⁰¹²³⁴-⁹]',
  String.raw`(?<!\p{L})\p{L}{1,2}¦(?:[²³⁻]|\^\p{Nd})`,
  String.raw`\p{Nd}${GROUP_SPACE}?\p{L}{1,3}¦/\p{L}`,
);

const IN_WORD = rule(
  String.raw`[\p{L}\p{M}\p{Nd}][\u00AD\u200B-\u200D\u2060]?¦[\u00AD\u200B-\u200D\u2060]?[\p{L}\p{Nd}]`,
  // "toxic" in "non-toxic", "sugar" in "sugar-free", and the halves of a word broken over two lines.
  String.raw`[\p{L}\p{M}\p{Nd}](?:[-‐‑\u00AD](?:[ \t]*\r?\n[ \t]*)?¦|¦[-‐‑\u00AD](?:[ \t]*\r?\n[ \t]*)?)[\p{L}\p{Nd}]`,
  // "can" in "can't". A possessive may be left off.
  String.raw`n¦(?:['’]|&\S{3,6};)t`,
);

/** A noun joined to an acronym or another noun, as in "CHL-Saison", is a word of its own. After "anti-" it is not. */
const COMPOUND_NOUN =
  /(?<!\b(?:[Nn]on|[Nn]icht|[Aa]nti|[Uu]n|[Ee]x|[Pp]r[eoä]|[Pp]ost|[Vv]i[cz]e|[Ss]emi|[Hh]alb|[Pp]seudo))(?<=\p{Lu}\p{L}+)-\0\p{Lu}\p{Ll}/u;

/** Between a letter and its accent, or the halves of a surrogate pair. */
const IN_CHARACTER = /\S\0(?:(?!\uFE0F)\p{M}|[\uDC00-\uDFFF])/u;

/** Emphasis can stand inside a word, as in `**un**safe`. */
const EMPHASIS = /[*`]|\0/g;

function isBoundary(text: string, at: number): boolean {
  const [before, after] = [text.charCodeAt(at - 1), text.charCodeAt(at)];
  // Most quotes start and end with a sentence.
  if (
    at === 0 ||
    at === text.length ||
    (before === 46 && after <= 32) ||
    (before === 32 && after >= 65 && after <= 90)
  ) {
    return true;
  }
  const left = text.slice(Math.max(0, at - 12), at).replace(EMPHASIS, '');
  const right = text.slice(at, at + 12).replace(EMPHASIS, '');
  const around = left + CUT + right;
  if (IN_NUMBER.test(around) || IN_CHARACTER.test(around)) return false;
  return isUnspaced(left.at(-1)) || isUnspaced(right[0]) || !IN_WORD.test(around) || COMPOUND_NOUN.test(around);
}

/** Whether a span cuts no word or number in two. */
export function atBoundaries(text: string, { start, end }: Span): boolean {
  return isBoundary(text, start) && isBoundary(text, end);
}
