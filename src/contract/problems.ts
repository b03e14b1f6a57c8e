import type * as z from 'zod';

/** One bad field. */
export interface Problem {
  /** Such as `sources[0].retrieved_at`; empty for the value as a whole. */
  path: string;
  message: string;
}

export function formatPath(path: readonly PropertyKey[]): string {
  return path.reduce<string>(
    (text, key) => (typeof key === 'number' ? `${text}[${key}]` : `${text}${text && '.'}${String(key)}`),
    '',
  );
}

/** A short, safe picture of any value, for a message. */
export function describe(value: unknown): string {
  if (Array.isArray(value)) return value.length === 0 ? 'an empty list' : 'a list';
  if (typeof value === 'object' && value !== null) return 'an object';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
}

/** The problems of a schema whose messages name the form expected. Parse with `reportInput` to get them. */
export function problemsOf(error: z.ZodError, whole: string): Problem[] {
  const problems = new Map<string, Problem>();
  for (const issue of error.issues) {
    const path = formatPath(issue.path);
    const found = issue.input === undefined ? 'is missing' : `is ${describe(issue.input)}`;
    if (!problems.has(path))
      problems.set(path, { path, message: `${path || whole} ${found}: expected ${issue.message}.` });
  }
  return [...problems.values()];
}
