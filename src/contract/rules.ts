import { type Problem, problemAt } from './problems.js';
import { isRecord } from './recognise.js';

/**
 * The few keywords of JSON Schema that the envelope needs. Every run checks envelopes, and a schema library takes
 * longer to load than the rest of a short run takes in all.
 */
type Form =
  | { type: 'null' }
  | { type: 'string'; format?: string; pattern?: RegExp; const?: string; enum?: readonly string[] }
  | { type: 'number'; minimum: number; maximum: number }
  | { type: 'array'; minItems: number; items: Rule }
  /** Every property is required, and others may stand beside them. */
  | { type: 'object'; properties: Record<string, Rule> }
  | { type?: undefined; anyOf: Form[] };

/** `expected` names the form in a message. */
export type Rule = Form & { expected: string; description?: string };

/** Whether a value has the form, whatever its members have. */
function fits(form: Form, value: unknown): boolean {
  switch (form.type) {
    case 'null':
      return value === null;
    case 'string':
      if (typeof value !== 'string') return false;
      return (
        (form.pattern?.test(value) ?? true) && (form.enum?.includes(value) ?? true) && (form.const ?? value) === value
      );
    case 'number':
      return typeof value === 'number' && value >= form.minimum && value <= form.maximum;
    case 'array':
      return Array.isArray(value) && value.length >= form.minItems;
    case 'object':
      return isRecord(value);
    default:
      return form.anyOf.some((each) => fits(each, value));
  }
}

/** One problem for each field that breaks its rule. `whole` names the value itself. */
export function problemsUnder(rule: Rule, value: unknown, whole: string): Problem[] {
  const problems: Problem[] = [];
  const path: PropertyKey[] = [];
  const member = (key: PropertyKey, inner: Rule, found: unknown) => {
    path.push(key);
    check(inner, found);
    path.pop();
  };
  const check = (each: Rule, found: unknown) => {
    if (!fits(each, found)) problems.push(problemAt(path, found, each.expected, whole));
    else if (each.type === 'array')
      for (const [at, item] of (found as unknown[]).entries()) member(at, each.items, item);
    else if (each.type === 'object') {
      for (const key in each.properties)
        member(key, each.properties[key] as Rule, (found as Record<string, unknown>)[key]);
    }
  };
  check(rule, value);
  return problems;
}

export function toJsonSchema(rule: Rule): Record<string, unknown> {
  const published = (key: string, value: unknown) => {
    if (key === 'expected') return undefined;
    if (value instanceof RegExp) return value.source;
    if (!isRecord(value) || value.type !== 'object') return value;
    return { ...value, required: Object.keys(value.properties as object), additionalProperties: {} };
  };
  return JSON.parse(JSON.stringify(rule, published));
}
