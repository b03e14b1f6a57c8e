import { type Fields, field, index, list, record, records, string } from '../loose.js';
import { type Answer, sourceOf, type TextBlock } from './answer.js';

/** Cohere's citations, of v1 or v2. Their spans are phrases of the answer; a document's keys are the caller's own. */
export function readCohere(citations: Fields[], documents: Fields[], blocks: TextBlock[], answer: Answer): void {
  const byId = new Map(documents.map((document) => [document.id, document]));
  const read = (id: unknown, document: Fields) => {
    const source = sourceOf([document.url, document.title, id], document.title);
    answer.carry(source, document.text ?? document.snippet ?? document.content);
    return source;
  };
  for (const citation of citations) {
    if (citation.type === 'THINKING_CONTENT' || citation.type === 'PLAN') continue;
    const block = blocks[index(field(citation, 'contentIndex')) ?? -1] ?? blocks.find(({ text }) => text);
    const sources = [
      ...records(citation.sources).map((each) => read(each.id, record(each.document ?? field(each, 'toolOutput')))),
      ...list(field(citation, 'documentIds')).map((id) => read(id, byId.get(id) ?? {})),
    ];
    const { start, end, text } = citation;
    answer.cite(
      block?.locate({ start: index(start), end: index(end), unit: 'codePoint', text: string(text) }),
      sources,
    );
  }
}
