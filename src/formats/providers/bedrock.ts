import { type Fields, index, record, records, string } from '../loose.js';
import { type Answer, sourceOf, type TextBlock } from './answer.js';
import { documentName } from './anthropic.js';

/** A location has one key that says its kind, and the details under it. */
const detailsOf = (location: unknown): Fields => records(Object.values(record(location)))[0] ?? {};

/** In a Converse response, cited text stands inside its citation. */
export function readCitationsContent({ content, citations }: Fields, answer: Answer): TextBlock {
  const block = answer.append(
    records(content)
      .map(({ text }) => string(text) ?? '')
      .join(''),
  );
  const sources = records(citations).flatMap(({ title, source, sourceContent, location }) => {
    const { url, documentIndex } = detailsOf(location);
    const quotes = records(sourceContent).map(({ text }) => text);
    const names = [url, source, title, documentName(documentIndex)];
    return (quotes.length > 0 ? quotes : [undefined]).map((quote) => sourceOf(names, title, quote));
  });
  answer.cite(block.span, sources);
  return block;
}

/** A Knowledge Base or agent response. Its references are whole chunks, so they are source text and not quotes. */
export function readKnowledgeBase(text: unknown, citations: Fields[], answer: Answer): void {
  const block = answer.append(text);
  for (const { generatedResponsePart, retrievedReferences } of citations) {
    const part = record(record(generatedResponsePart).textResponsePart);
    const { start, end } = record(part.span);
    const sources = records(retrievedReferences).map(({ content, location }) => {
      const { uri, url, id } = detailsOf(location);
      const source = sourceOf([url, uri, id]);
      answer.carry(source, record(content).text);
      return source;
    });
    const span = block.locate({ start: index(start), end: index(end), unit: 'codePoint', text: string(part.text) });
    answer.cite(span, sources, block);
  }
}
