import { jsonIn } from '../contract/recognise.js';

/** The values of those texts that are a JSON object or array. */
export function parseJsonBlocks(texts: string[]): unknown[] {
  return texts.map(jsonIn).filter((value) => value !== undefined);
}
