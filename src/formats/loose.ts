import { isRecord } from '../contract/recognise.js';

/** Readers for JSON whose shape is another party's to change: a wrong type reads as absent. */
export type Fields = Record<string, unknown>;

export const record = (value: unknown): Fields => (isRecord(value) ? value : {});
export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const records = (value: unknown): Fields[] => list(value).filter(isRecord);
export const string = (value: unknown): string | undefined =>
  typeof value === 'string' && value.trim() !== '' ? value : undefined;
export const index = (value: unknown): number | undefined =>
  Number.isInteger(value) && (value as number) >= 0 ? (value as number) : undefined;

/** A field by its camelCase name, or by the snake_case one that Python SDKs and some wire formats use. */
export function field(value: unknown, name: string): unknown {
  const fields = record(value);
  return fields[name] ?? fields[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)] ?? undefined;
}

/** Leaves out the keys whose value is undefined. */
export function defined<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([, each]) => each !== undefined)) as T;
}

/** The start of a value's JSON, to name it in a message. */
export const preview = (value: unknown): string => (JSON.stringify(value) ?? String(value)).slice(0, 300);
