import { type Fields, field, index, list, record, records, string } from '../loose.js';
import { readAnnotations } from './annotations.js';
import { type Answer, sourceOf, type TextBlock, type Unit } from './answer.js';
import { anthropicCitation, readWebFetch, webQuote } from './anthropic.js';
import { readCitationsContent } from './bedrock.js';

const SOURCE_PARTS = new Set(['source', 'source-url', 'source-document']);
const TEXT_PARTS = new Set([undefined, 'text', 'output_text']);

/** The AI SDK's source parts say nothing of which words they support, so they number the markers, or cover all. */
export function readSourceParts(parts: Fields[], answer: Answer): void {
  const sources = parts.map((part) => {
    const { anthropic, citewire } = record(part.providerMetadata);
    const cited = record(anthropic).citedText;
    const quote = record(citewire).quote ?? (part.url ? webQuote(cited) : cited);
    return sourceOf([record(citewire).url, part.url, part.filename, part.title], part.title, quote);
  });
  const hasMarkers = /\[\d+\]/.test(answer.text);
  for (const [at, source] of sources.entries()) {
    if (!source) continue;
    answer.labelled.set(`${at + 1}`, [source]);
    const { quote: _, ...details } = source;
    answer.known.push(details);
  }
  if (sources.length > 0 && !hasMarkers && !/\]\(http/.test(answer.text)) answer.cite(undefined, sources);
}

/**
 * A message's content: a string, or the blocks of Anthropic, OpenAI, Bedrock, the AI SDK or LangChain. Frameworks pass
 * a provider's blocks through unchanged, so each block is recognised alone. Returns a text block for each.
 */
export function readContent(content: unknown, answer: Answer, unit: Unit = 'codePoint'): TextBlock[] {
  const blocks = typeof content === 'string' ? [content] : list(content);
  const fetched = new Map<string, string>();
  const sourceParts: Fields[] = [];
  const texts = blocks.map((each) => {
    const block = typeof each === 'string' ? { text: each } : record(each);
    const type = block.type as string | undefined;
    if (block.citationsContent) return readCitationsContent(record(block.citationsContent), answer);
    if (TEXT_PARTS.has(type) && block.text !== undefined) {
      // OpenAI's Assistants API nests the text with its annotations.
      const { value = block.text, annotations = block.annotations } = record(block.text);
      const text = answer.append(value);
      const citations = records(block.citations).map((citation) => anthropicCitation(citation, fetched));
      if (citations.length > 0) answer.cite(text.span, citations);
      readAnnotations(records(annotations), text, answer, unit);
      return text;
    }
    if (SOURCE_PARTS.has(type as string)) sourceParts.push(block);
    else answer.endParagraph();
    if (type === 'web_fetch_tool_result') readWebFetch(block, answer, fetched);
    return answer.append('');
  });
  readSourceParts(sourceParts, answer);
  return texts;
}

/** The items of an OpenAI response, or the steps of a Gemini interaction. */
export function readItems(items: Fields[], answer: Answer, unit: Unit): void {
  for (const item of items) {
    answer.endParagraph();
    if (item.type === 'text') readContent([item], answer, unit);
    else if (item.type === 'model_output' || (item.type === 'message' && item.role !== 'user')) {
      readContent(item.content, answer, unit);
    } else if (item.type === 'file_search_call') {
      for (const hit of records(item.results)) answer.carry(sourceOf([hit.filename, field(hit, 'fileId')]), hit.text);
    } else if (item.type === 'search_results') readSearchResults([], records(item.results), answer);
  }
}

/** Perplexity's lists, which the markers of its text count from 1. */
export function readSearchResults(urls: unknown[], results: Fields[], answer: Answer): void {
  const described = results.map((result) => {
    const source = sourceOf([result.url], result.title);
    answer.carry(source, result.snippet);
    const date = /^\d{4}-\d\d-\d\d/.exec(string(result.date) ?? '')?.[0];
    return source && date ? { ...source, publication_date: date } : source;
  });
  for (const source of described) if (source) answer.known.push(source);
  const sources = urls.length > 0 ? urls.map((url) => sourceOf([url])) : described;
  for (const [at, source] of sources.entries()) {
    if (source) answer.labelled.set(`${(urls.length === 0 && index(results[at]?.id)) || at + 1}`, [source]);
  }
}
