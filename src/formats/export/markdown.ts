import type { Report, SourceReport } from '../../contract/report.js';
import { hostOf } from '../../contract/url.js';
import { passageLink, webUrl } from '../../report/links.js';
import { bracketed, byPassage, bySource, compose, type ExportOptions, excerptOf, Numbering } from './compose.js';
import { escapeMarkdown, escapeUrl } from './markdown-text.js';

/** An address that a reader may follow, or see for what it is. No other scheme becomes a link. */
function address(url: string): string | undefined {
  return webUrl(url) || url.startsWith('file://') ? `<${escapeUrl(url.trim())}>` : undefined;
}

function credit({ publisher, publication_date }: SourceReport): string[] {
  return [publisher === 'unknown' ? '' : publisher, publication_date?.slice(0, 10)].flatMap((each) =>
    each ? [escapeMarkdown(each)] : [],
  );
}

function listEntry(source: SourceReport): string {
  const description = [...(source.title ? [escapeMarkdown(source.title)] : []), ...credit(source)].join(', ');
  const link = address(source.url);
  return link ? `${description}${description && ': '}${link}` : escapeMarkdown(source.url || 'unknown source');
}

function footnote(source: SourceReport): string {
  const link = passageLink(source);
  const title = escapeMarkdown(source.title || hostOf(source.url) || source.url);
  const name = link
    ? `[${title}](<${escapeUrl(link)}>)`
    : (address(source.url) ?? escapeMarkdown(source.url || 'unknown source'));
  const page = source.quote.page ? [`p. ${source.quote.page}`] : [];
  const excerpt = excerptOf(source);
  return [name, ...credit(source), ...page].join(', ') + (excerpt ? `: “${escapeMarkdown(excerpt)}”` : '');
}

/** The answer as citewire's writer gives it: `[n]` markers, a mark on each failed or flagged claim, and a source list. */
export function renderAnswer(report: Report, options: ExportOptions = {}): string {
  const numbering = new Numbering(bySource);
  const { text } = compose(report, options, (claim) => bracketed(numbering.numbersOf(claim)));
  const entries = numbering.sources.map((source, at) => `${at + 1}. ${listEntry(source)}`);
  return entries.length > 0 ? `${text}\n\nSources:\n\n${entries.join('\n')}` : text;
}

/** The answer with a footnote for each passage, linked so that the source opens there. */
export function toMarkdown(report: Report, options: ExportOptions = {}): string {
  const numbering = new Numbering(byPassage);
  const { text } = compose(report, options, (claim) => bracketed(numbering.numbersOf(claim), '^'));
  const notes = numbering.sources.map((source, at) => `[^${at + 1}]: ${footnote(source)}\n`);
  return `${text}\n${notes.length > 0 ? '\n' : ''}${notes.join('')}`;
}
