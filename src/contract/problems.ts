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

/** The problem of a field that lacks the form expected. `whole` names the value that an empty path leads to. */
export function problemAt(keys: readonly PropertyKey[], value: unknown, expected: string, whole: string): Problem {
  const path = formatPath(keys);
  const found = value === undefined ? 'is missing' : `is ${describe(value)}`;
  return { path, message: `${path || whole} ${found}: expected ${expected}.` };
}

/** The problems of a schema whose messages name the form expected. Parse with `reportInput` to get them. */
export function problemsOf(error: z.ZodError, whole: string): Problem[] {
  const problems = new Map<string, Problem>();
  for (const issue of error.issues) {
    const problem = problemAt(issue.path, issue.input, issue.message, whole);
    if (!problems.has(problem.path)) problems.set(problem.path, problem);
  }
  return [...problems.values()];
}
