import type { Span } from '../../contract/capture.js';
import type { ClaimReport, Report, SourceReport } from '../../contract/report.js';
import { sourceKey } from '../../contract/url.js';
import { layOut } from '../../report/layout.js';
import { passageOf } from '../../report/links.js';
import { claimText, passes, reasonsOf } from '../../report/wording.js';
import { escapeMarkdown, fenced } from './markdown-text.js';

export interface ExportOptions {
  /** The text that the report's locations point into. It gives the claims their paragraphs and headings. */
  answer?: string;
}

/** Numbers sources in the order in which they are first cited, so that merged answers never clash. */
export class Numbering {
  readonly sources: SourceReport[] = [];
  readonly #numbers = new Map<string, number>();

  constructor(private readonly keyOf: (source: SourceReport) => string) {}

  numbersOf({ sources }: Pick<ClaimReport, 'sources'>): number[] {
    const numbers = sources.map((source) => {
      const key = this.keyOf(source);
      if (!this.#numbers.has(key)) this.#numbers.set(key, this.sources.push(source));
      return this.#numbers.get(key) as number;
    });
    return Array.from(new Set(numbers));
  }
}

/** A quote that failed is given as it was cited: the source's real words would lend the claim a proof that it lacks. */
export function excerptOf(source: SourceReport): string | undefined {
  const { match, cited, text } = source.quote;
  if (match === 'altered') return cited;
  return match === 'elided' ? (cited ?? text) : (passageOf(source) ?? cited ?? text);
}

export const bySource = ({ url }: SourceReport): string => sourceKey(url);
export const byPassage = (source: SourceReport): string => `${sourceKey(source.url)} ${excerptOf(source) ?? ''}`;

/** What follows a failed or flagged claim, so that it never reads as a sound one. */
export function markOf(claim: ClaimReport): string {
  if (passes(claim) && !claim.flagged) return '';
  return ` [${passes(claim) ? 'flagged' : claim.verdict}: ${reasonsOf(claim) || 'see the report'}]`;
}

const PREFIXES = { heading: '## ', paragraph: '', item: '- ', quote: '> ', code: '' };

/** The answer as Markdown, each claim followed by its markers and its mark. `spans` are those of the claims' own words. */
export function compose(report: Report, { answer }: ExportOptions, markersOf: (claim: ClaimReport) => string) {
  const spans: { claim: ClaimReport; span: Span }[] = [];
  let text = '';
  let previous: string | undefined;
  for (const { kind, pieces } of layOut(report, answer)) {
    text += (previous ? (previous === 'item' && kind === 'item' ? '\n' : '\n\n') : '') + PREFIXES[kind];
    previous = kind;
    for (const [at, piece] of pieces.entries()) {
      if (at > 0) text += ' ';
      if (typeof piece === 'string') {
        text += kind === 'code' ? fenced(piece) : escapeMarkdown(piece);
        continue;
      }
      const claim = report.claims[piece] as ClaimReport;
      const markers = markersOf(claim);
      // With a marker after it, an exclamation mark would open an image.
      const words = escapeMarkdown(claimText(claim)) + (markers && claim.claim.trimEnd().endsWith('!') ? ' ' : '');
      spans.push({ claim, span: { start: text.length, end: text.length + words.length } });
      text += words + markers + markOf(claim);
    }
  }
  return { text, spans };
}

export const bracketed = (numbers: number[], prefix = ''): string => numbers.map((n) => `[${prefix}${n}]`).join('');
