import type { Report } from '../../contract/report.js';
import { passageLink, webUrl } from '../../report/links.js';
import { defined } from '../loose.js';
import { bySource, Numbering } from './compose.js';

/** The date as written: converting a timestamp to another zone could shift the day. */
function dateOf(iso?: string | null): { 'date-parts': number[][] } | undefined {
  const parts = /^\d{4}(?:-\d\d){0,2}/.exec(iso ?? '')?.[0].split('-');
  return parts && { 'date-parts': [parts.map(Number)] };
}

/** A CSL-JSON item for each source, for Zotero, Pandoc and citeproc. Its URL opens the first passage cited. */
export function toCslJson(report: Report) {
  const numbering = new Numbering(bySource);
  for (const claim of report.claims) numbering.numbersOf(claim);
  return numbering.sources.map((source, at) => {
    const isPage = webUrl(source.url) !== undefined;
    const publisher = source.publisher === 'unknown' ? undefined : source.publisher;
    return defined({
      id: `source-${at + 1}`,
      type: isPage ? 'webpage' : 'document',
      title: source.title ?? source.url,
      publisher,
      'container-title': isPage ? publisher : undefined,
      issued: dateOf(source.publication_date),
      accessed: dateOf(source.retrieved_at),
      URL: passageLink(source),
      source: isPage ? undefined : source.url,
    });
  });
}
