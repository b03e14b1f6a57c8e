import { CitewireError } from '../contract/errors.js';

/** What one input may hold. Each is far above real use, and keeps a refusal quick. */
export const LIMITS = {
  characters: 256 * 1024 * 1024,
  /** Line breaks and opening brackets. Each becomes an object, however short the text. */
  structures: 10_000_000,
  /** Prose costs more memory for each character than JSON does. */
  markdownCharacters: 32 * 1024 * 1024,
  /** Line breaks, sentence ends and characters of markup. Each costs far more memory than a letter does. */
  markdownMarks: 2_000_000,
  claims: 1_000_000,
  /** Counted once for each claim that a citation is given to. */
  citations: 2_000_000,
  nesting: 64,
} as const;

const UNITS: Record<keyof typeof LIMITS, string> = {
  characters: 'characters',
  structures: 'lines and brackets',
  markdownCharacters: 'characters of Markdown',
  markdownMarks: 'lines, sentences and marks of Markdown',
  claims: 'claims',
  citations: 'citations',
  nesting: 'levels of nesting',
};

export function checkLimit(limit: keyof typeof LIMITS, count: number): void {
  if (count <= LIMITS[limit]) return;
  const most = LIMITS[limit].toLocaleString('en-US');
  throw new CitewireError('limit_exceeded', `The input has more than ${most} ${UNITS[limit]}, which is the limit.`);
}

/** Checks the count of a global pattern's matches, before any work is spent on them. */
export function checkMatches(limit: keyof typeof LIMITS, text: string, pattern: RegExp): void {
  if (text.length <= LIMITS[limit]) return;
  const fresh = new RegExp(pattern);
  for (let count = 1; fresh.test(text); count++) checkLimit(limit, count);
}
