import { type Fields, field, list, record, records } from '../loose.js';
import { readAnnotations } from './annotations.js';
import { Answer } from './answer.js';
import { readKnowledgeBase } from './bedrock.js';
import { readCohere } from './cohere.js';
import { readContent, readItems, readSearchResults, readSourceParts } from './content.js';
import { readCandidate, readGrounding } from './gemini.js';

const hasContent = ({ content }: Fields) => typeof content === 'string' || Array.isArray(content);

/** A chat message. `response` holds what its provider or framework puts beside it. */
function readMessage(message: Fields, response: Fields): Answer {
  const answer = new Answer();
  const blocks = readContent(message.content ?? message.parts ?? message.text, answer);
  const beside = {
    ...record(message.additional_kwargs),
    ...record(message.response_metadata),
    ...response,
    ...message,
  };
  if (blocks[0]) readAnnotations(records(beside.annotations), blocks[0], answer, 'codePoint');
  readGrounding(field(beside, 'groundingMetadata'), blocks, answer);
  const isCohere = records(beside.citations).some((each) => 'start' in each || 'sources' in each);
  const urls = list(beside.citations ?? beside.sources).filter((each) => typeof each === 'string');
  const results = records(field(beside, 'searchResults'));
  if (isCohere) readCohere(records(beside.citations), records(beside.documents), blocks, answer);
  else if (urls.length + results.length > 0) readSearchResults(urls, results, answer);
  else if (answer.labelled.size === 0) readSourceParts(records(beside.sources ?? beside.citations), answer);
  return answer;
}

function built(read: (answer: Answer) => void): Answer[] {
  const answer = new Answer();
  read(answer);
  return [answer];
}

/** The answers in a response of a model provider or framework, or undefined if the value has no such shape. */
export function readProviderResponse(value: Fields): Answer[] | undefined {
  const { output, message, choices, candidates } = value;
  if (Array.isArray(candidates)) return records(candidates).flatMap((each) => built((to) => readCandidate(each, to)));
  if (Array.isArray(choices)) {
    const messages = records(choices).map((choice) => record(choice.message));
    return messages.some(hasContent) ? messages.map((each) => readMessage(each, value)) : undefined;
  }
  if (value.object === 'interaction')
    return built((to) => readItems(records(value.steps ?? value.outputs), to, 'byte'));
  if (Array.isArray(output)) return built((to) => readItems(records(output), to, 'codePoint'));
  if (hasContent(record(record(output).message))) return [readMessage(record(record(output).message), {})];
  if (typeof record(output).text === 'string') {
    return built((to) => readKnowledgeBase(record(output).text, records(value.citations), to));
  }
  if (hasContent(record(message))) return [readMessage(record(message), {})];
  if (value.type === 'text' || value.type === 'output_text') return built((to) => readContent([value], to));
  if (hasContent(value) || Array.isArray(value.parts) || typeof value.text === 'string')
    return [readMessage(value, {})];
  return undefined;
}
