const classify = (pattern: RegExp) => (char: string | undefined) => char !== undefined && pattern.test(char);

export const isLetter = classify(/[\p{L}\p{M}]/u);
export const isDigit = classify(/\p{Nd}/u);
export const isWordChar = classify(/[\p{L}\p{M}\p{N}]/u);

/** Scripts that put no spaces between words, or, like Korean, attach particles and vary their spacing. */
export const isUnspaced = classify(
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u,
);

const SINGLE_QUOTES = '‘’‚‛‹›´ʼ′＇『』';
const DOUBLE_QUOTES = '“”„‟«»″＂「」';

/** Characters with another typographic form. Unicode's own NFKC goes too far: it turns 10² into 102. */
const PLAIN_FORMS = new Map<string, string>([
  ...[...SINGLE_QUOTES].map((char) => [char, "'"] as const),
  ...[...DOUBLE_QUOTES].map((char) => [char, '"'] as const),
  ...[...'‐‑‒–−﹣－'].map((char) => [char, '-'] as const),
  ...[...'―⸺⸻'].map((char) => [char, '—'] as const),
  ...[...'▪◦●‣'].map((char) => [char, '•'] as const),
  ...[...'\u200B\u200C\u200D\u200E\u200F\u2060\uFEFF\uFE0E\uFE0F'].map((char) => [char, ''] as const),
  ['\u2028', '\n'],
  ['\u2029', '\n'],
  ['\u0085', '\n'],
  ['…', '...'],
  ['œ', 'oe'],
  ['Œ', 'Oe'],
  ['µ', 'μ'],
]);

/** Ligatures, presentation forms, and full-width or half-width forms. */
const COMPATIBLE = /[\uFB00-\uFDFF\uFE70-\uFEFC\uFF01-\uFFEE℃℉]/;

/** The plain, decomposed spelling of a character beyond ASCII. */
export function plainForm(char: string): string {
  let form = PLAIN_FORMS.get(char);
  if (form === undefined) {
    form = /\s/.test(char) ? ' ' : char.normalize(COMPATIBLE.test(char) ? 'NFKD' : 'NFD');
    PLAIN_FORMS.set(char, form);
  }
  return form;
}
