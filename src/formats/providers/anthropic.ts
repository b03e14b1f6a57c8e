import type { Citation } from '../../contract/claim.js';
import { type Fields, field, index, record, string } from '../loose.js';
import { type Answer, sourceOf } from './answer.js';

/** A web quote is cut at 150 characters, even inside a word, and keeps the page's entities. */
export function webQuote(cited: unknown): string | undefined {
  const text = string(cited)?.trim();
  if (!text?.endsWith('...')) return text;
  const cut = text.slice(0, -3);
  const lastSpace = cut.search(/\s\S{0,40}$/);
  return lastSpace > 0 ? cut.slice(0, lastSpace) : cut.replace(/[\d.,]{1,40}$/, '');
}

/** A document is known by its title: the request that held it is not in the response. */
export function documentName(position: unknown): string | undefined {
  return index(position) === undefined ? undefined : `document ${position}`;
}

export function anthropicCitation(citation: Fields, fetched: Map<string, string>): Citation | undefined {
  const cited = field(citation, 'citedText');
  const title = string(field(citation, 'documentTitle') ?? citation.title);
  const names = [citation.url, citation.source, title && fetched.get(title), title, field(citation, 'fileId')];
  const quote = citation.type === 'web_search_result_location' ? webQuote(cited) : cited;
  return sourceOf([...names, documentName(field(citation, 'documentIndex'))], title, quote);
}

/** Keeps a fetched page, and notes its URL under the title by which later citations name it. */
export function readWebFetch(block: Fields, answer: Answer, fetched: Map<string, string>): void {
  const result = record(block.content);
  const { title, source } = record(result.content);
  const page = sourceOf([result.url], title);
  // Two pages with one title cannot be told apart by it.
  if (page?.title) fetched.set(page.title, (fetched.get(page.title) ?? page.url) === page.url ? page.url : '');
  if (record(source).type !== 'text') return;
  answer.carry(page, record(source).data, { retrieved_at: string(result.retrieved_at) });
}
