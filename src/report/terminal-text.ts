import picocolors from 'picocolors';
import { printable } from './printable.js';

export type Colours = ReturnType<typeof picocolors.createColors>;

export interface TerminalOptions {
  /** Default false. */
  color?: boolean;
  /** Columns to wrap at. Default 100. */
  width?: number;
}

/** Someone else's text as one safe line. */
export const line = (text: string): string => printable(text).replace(/\s+/g, ' ').trim();

export const shorten = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most).replace(/[\uD800-\uDBFF]$/, '')}…` : text;

const visibleLength = (text: string) => text.length - (text.match(/\p{Cc}\[\d+m/gu)?.join('').length ?? 0);

/** Wraps at spaces. Lines after the first are indented to stand under the text. */
export function wrap(lead: string, text: string, width: number): string {
  const indent = visibleLength(lead);
  let [result, column] = [lead, indent];
  for (const word of text.split(' ')) {
    const length = visibleLength(word);
    const gap = column === indent ? '' : column + 1 + length > width ? `\n${' '.repeat(indent)}` : ' ';
    result += gap + word;
    column = (gap.length > 1 ? indent : column + gap.length) + length;
  }
  return result;
}

export const coloursFor = ({ color = false }: TerminalOptions): Colours => picocolors.createColors(color);
