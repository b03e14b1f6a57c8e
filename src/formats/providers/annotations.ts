import { type Fields, field, index, record, string } from '../loose.js';
import { type Answer, sourceOf, type TextBlock, type Unit } from './answer.js';
import { webQuote } from './anthropic.js';

/** LangChain's Anthropic translator puts these in `source`, and positions in the source in the indices. */
const ANTHROPIC_KINDS = new Set(['char', 'page', 'block', 'search', 'url']);

function readLangChain(annotation: Fields, block: TextBlock, answer: Answer): void {
  const fromAnthropic = ANTHROPIC_KINDS.has(annotation.source as string);
  const cited = field(annotation, 'citedText');
  const names = [annotation.url, annotation.title, fromAnthropic ? 'document' : annotation.source];
  const start = index(field(annotation, 'startIndex'));
  const end = index(field(annotation, 'endIndex'));
  const span = fromAnthropic ? block.span : block.locate({ start, end, unit: 'codePoint' });
  // Its Gemini translator repeats the answer's own words as the cited text.
  const isEcho = !fromAnthropic && string(cited) && start !== undefined && block.text.includes(cited as string);
  const quote = isEcho ? undefined : annotation.source === 'url' ? webQuote(cited) : cited;
  const echoed = isEcho ? block.locate({ start, end, unit: 'byte', text: cited as string }) : undefined;
  answer.cite(echoed ?? span ?? block.span, [sourceOf(names, annotation.title, quote)]);
}

/** The annotations of one text block, as OpenAI, xAI, Gemini's Interactions API and LangChain write them. */
export function readAnnotations(annotations: Fields[], block: TextBlock, answer: Answer, unit: Unit): void {
  const unplaced = [];
  let linked: Set<string> | undefined;
  for (const outer of annotations) {
    const annotation = { ...outer, ...record(outer.url_citation), ...record(outer.file_citation) };
    const { type, url, title, filename } = annotation;
    // These mark files that the model made, which are no evidence.
    if (type === 'container_file_citation' || type === 'file_path') continue;
    if (type === 'citation' && annotation.source !== 'url_citation') {
      readLangChain(annotation, block, answer);
      continue;
    }
    const source = sourceOf(
      [url, filename, field(annotation, 'fileId')],
      /^\d+$/.test(string(title) ?? '') ? undefined : title,
    );
    linked ??= new Set(
      Array.from(block.text.matchAll(/\]\(((?:[^\s()]|\([^\s()]*\)){1,4000})\)/g), (match) => match[1] as string),
    );
    // OpenAI's span covers a link in the text, which says better than any offset what it belongs to.
    if (source && linked.has(source.url)) {
      answer.known.push(source);
      continue;
    }
    const start = index(field(annotation, 'startIndex')) ?? (unit === 'byte' ? 0 : undefined);
    const end = index(field(annotation, 'endIndex') ?? annotation.index);
    const span = end ? block.locate({ start, end, unit, text: string(annotation.text) }) : undefined;
    const marker = /^【([^†]+)†/.exec(string(annotation.text) ?? '')?.[1];
    if (marker && source) answer.labelled.set(marker, [source]);
    else if (span) answer.cite(span, [source]);
    else unplaced.push(source);
  }
  if (unplaced.length > 0) answer.cite(undefined, unplaced, block);
}
