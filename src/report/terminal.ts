import type { ClaimReport, Report, SourceReport, Summary } from '../contract/report.js';
import { sourceKey } from '../contract/url.js';
import { markDifference } from './terminal-difference.js';
import { type Colours, coloursFor, line, shorten, type TerminalOptions, wrap } from './terminal-text.js';
import { claimText, passes, placeOf } from './wording.js';

export type { TerminalOptions };

export interface RenderOptions extends TerminalOptions {
  /** How to show a source's URL, such as a file's as a relative path. */
  showUrl?: (url: string) => string;
  /** Leave out claims that pass with no flag. */
  onlyProblems?: boolean;
}

const VERDICTS = {
  verified: ['✔', 'green'],
  quoted: ['✔', 'cyan'],
  unverified: ['?', 'yellow'],
  rejected: ['✘', 'red'],
} as const;

const LONGEST_CLAIM = 1000;
const LONGEST_PASSAGE = 400;

interface Page {
  colours: Colours;
  width: number;
  numberOf(source: SourceReport): number;
}

/** For a claim that failed: the quote beside the source's own words, or the passage that did not carry it. */
function evidenceLines({ quote, evidence }: SourceReport, claim: ClaimReport, { colours, width }: Page): string[] {
  const row = (label: string, text: string) => wrap(`    ${colours.dim(label.padEnd(8))}`, text, width);
  if (quote.cited && quote.text && (quote.match === 'altered' || quote.match === 'elided')) {
    const { cited, actual } = markDifference(quote.cited, quote.text, colours);
    return [row('quote', cited), row('source', actual)];
  }
  const show = (text: string) => shorten(line(text), LONGEST_PASSAGE);
  if (quote.match === 'not_found') {
    return [row('quote', show(quote.cited ?? '')), ...(quote.text ? [row('nearest', show(quote.text))] : [])];
  }
  const passage = evidence?.[0]?.text ?? quote.text;
  return passage && line(passage) !== line(claim.claim) ? [row('source', show(passage))] : [];
}

function claimLines(claim: ClaimReport, page: Page): string[] {
  const { colours, width, numberOf } = page;
  const [symbol, colour] = VERDICTS[claim.verdict];
  const markers = new Set(
    claim.sources.map((source) => `[${numberOf(source)}${source.quote.page ? `, p. ${source.quote.page}` : ''}]`),
  );
  const text = `${shorten(line(claimText(claim)), LONGEST_CLAIM)} ${colours.cyan([...markers].join(''))}`.trim();
  const facts = [claim.support && `support ${claim.support.score.toFixed(2)}`, line(placeOf(claim))].filter(Boolean);
  const lines = [
    wrap(`${colours[colour](symbol)} `, text, width),
    `  ${[colours[colour](claim.verdict), ...facts.map((fact) => colours.dim(fact))].join(colours.dim(' · '))}`,
  ];
  for (const { code, effect, message, source } of claim.findings) {
    const about = source !== undefined && markers.size > 1 && claim.sources[source];
    const label = effect === 'flagged' ? colours.yellow(`⚑ ${code}`) : colours[VERDICTS[effect][1]](code);
    lines.push(wrap('  ', `${label}${about ? ` [${numberOf(about)}]` : ''}: ${line(message)}`, width));
  }
  if (claim.exception) lines.push(wrap('  ', `${colours.green('accepted')}: ${line(claim.exception.reason)}`, width));
  if (!passes(claim)) lines.push(...claim.sources.flatMap((source) => evidenceLines(source, claim, page)));
  return lines;
}

function sourceLines(source: SourceReport, { colours, width, numberOf }: Page, url: string): string[] {
  const lead = `${colours.cyan(`[${numberOf(source)}]`)} `;
  const credit = [
    source.title,
    source.publisher !== 'unknown' && source.publisher,
    source.publication_date?.slice(0, 10),
  ];
  const known = credit.filter((each): each is string => Boolean(each)).map(line);
  if (known.length === 0) return [lead + url];
  return [wrap(lead, known.join(' · '), width), `${' '.repeat(`[${numberOf(source)}] `.length)}${colours.dim(url)}`];
}

function summaryLine(summary: Summary, colours: Colours): string {
  if (summary.claims === 0) return colours.yellow('No claims were found, so nothing was checked.');
  const counts = Object.entries(VERDICTS).flatMap(([verdict, [, colour]]) => {
    const count = summary[verdict as keyof typeof VERDICTS];
    return count > 0 ? colours[colour](`${count} ${verdict}`) : [];
  });
  const notes = [
    summary.flagged && `${summary.flagged} flagged`,
    summary.excepted && `${summary.excepted} accepted`,
  ].filter(Boolean);
  const total = colours.bold(`${summary.claims} ${summary.claims === 1 ? 'claim' : 'claims'}:`);
  return `${total} ${counts.join(', ')}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
}

function skippedLines({ skipped = [] }: Report, { colours, width }: Page): string[] {
  const counts = new Map<string, number>();
  for (const { reason } of skipped) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  const list = [...counts].map(([reason, count]) => `${line(reason)} (${count})`).join(', ');
  return list ? [colours.dim(wrap('Not claims: ', list, width))] : [];
}

/** A report for a person at a terminal: each claim with its verdict and reasons, the numbered sources, and a total. */
export function renderTerminal(report: Report, options: RenderOptions = {}): string {
  const { width = 100, showUrl = (url) => url } = options;
  const sources = new Map<string, { number: number; source: SourceReport }>();
  const numberOf = (source: SourceReport) => {
    const key = sourceKey(source.url);
    const entry = sources.getOrInsertComputed(key, () => ({ number: sources.size + 1, source }));
    return entry.number;
  };
  const page = { colours: coloursFor(options), width, numberOf };
  const shown = options.onlyProblems ? report.claims.filter((claim) => !passes(claim) || claim.flagged) : report.claims;
  const blocks = [
    ...shown.map((claim) => claimLines(claim, page)),
    [...sources.values()].flatMap(({ source }) => sourceLines(source, page, line(showUrl(source.url)))),
    [...skippedLines(report, page), summaryLine(report.summary, page.colours)],
  ];
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}
