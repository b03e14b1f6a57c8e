import { field, index, record, records } from '../loose.js';
import { type Answer, sourceOf, TextBlock } from './answer.js';

export const AGENT_STACK_URI = 'https://a2a-extensions.agentstack.beeai.dev/ui/citation/v1';
const SPEC_EXAMPLE_URI = 'https://standards.org/extensions/citations/v1';

/** Citations in the metadata of an A2A message or artifact. `parts` are its text parts, already in the answer. */
export function readExtensions(metadata: unknown, parts: TextBlock[], answer: Answer): void {
  const stack = record(metadata)[AGENT_STACK_URI];
  const whole = new TextBlock(parts.map(({ text }) => text).join(''), parts[0]?.base ?? 0);
  // Its `description` may be a summary, so it is no quote. Early versions sent one citation with no list around it.
  for (const citation of records(record(stack).citations ?? [stack].flat())) {
    const [start, end] = [index(field(citation, 'startIndex')), index(field(citation, 'endIndex'))];
    answer.cite(whole.locate({ start, end, unit: 'codePoint' }), [sourceOf([citation.url], citation.title)], whole);
  }
  const sources = records(record(record(metadata)[SPEC_EXAMPLE_URI]).sources).map(({ url, title, relevantText }) =>
    sourceOf([url, title], title, relevantText),
  );
  if (sources.length > 0) answer.cite(undefined, sources, whole);
}
