import { type Fields, field, index, list, record, records, string } from '../loose.js';
import { type Answer, sourceOf, type TextBlock } from './answer.js';

/** Ties the segments of `groundingMetadata`, counted in bytes from the start of a part, to their chunks. */
export function readGrounding(metadata: unknown, parts: TextBlock[], answer: Answer): void {
  const sources = records(field(metadata, 'groundingChunks')).map((chunk) => {
    const found = record(chunk.web ?? field(chunk, 'retrievedContext') ?? chunk.maps);
    const source = sourceOf([found.uri, found.title, field(found, 'documentName')], found.title);
    answer.carry(source, found.text);
    return source;
  });
  for (const support of records(field(metadata, 'groundingSupports'))) {
    const { segment } = support;
    const start = index(field(segment, 'startIndex')) ?? 0;
    const range = {
      start,
      end: index(field(segment, 'endIndex')),
      unit: 'byte' as const,
      text: string(field(segment, 'text')),
    };
    let span = parts[index(field(segment, 'partIndex')) ?? 0]?.locate(range);
    if (range.text) for (const part of span ? [] : parts) span ??= part.locate(range);
    answer.cite(
      span,
      list(field(support, 'groundingChunkIndices')).map((at) => sources[index(at) ?? -1]),
    );
  }
}

export function readCandidate(candidate: Fields, answer: Answer): void {
  const parts = records(record(candidate.content).parts).map((part) => answer.append(part.thought ? '' : part.text));
  readGrounding(field(candidate, 'groundingMetadata'), parts, answer);
}
