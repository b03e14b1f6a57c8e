import type { Report } from '../../contract/report.js';
import { sha256 } from '../../custody/digest.js';
import { passageLink, passageOf } from '../../report/links.js';
import { defined } from '../loose.js';
import { AGENT_STACK_URI } from '../providers/extensions.js';
import { bracketed, byPassage, compose, type ExportOptions, excerptOf, Numbering } from './compose.js';

const idOf = (text: string) => `citewire-${sha256(text).slice(0, 16)}`;

/** An AI SDK `UIMessage`: the text with `[n]` markers, then the source part that each number stands for. */
export function toAiSdkMessage(report: Report, options: ExportOptions = {}) {
  const numbering = new Numbering(byPassage);
  const { text } = compose(report, options, (claim) => bracketed(numbering.numbersOf(claim)));
  const sources = numbering.sources.map((source, at) => {
    const { url, title, publisher, publication_date, quote } = source;
    const citewire = defined({ url, quote: excerptOf(source), match: quote.match, publisher, publication_date });
    const common = { sourceId: `${at + 1}`, providerMetadata: { citewire } };
    const link = passageLink(source);
    if (link) return defined({ type: 'source-url' as const, ...common, url: link, title });
    const mediaType = /\.pdf$/i.test(url) ? 'application/pdf' : 'text/plain';
    return { type: 'source-document' as const, ...common, mediaType, title: title ?? url, filename: url };
  });
  return { id: idOf(text), role: 'assistant' as const, parts: [{ type: 'text' as const, text }, ...sources] };
}

/** An A2A v0.3 message with the metadata of Agent Stack's citation extension. Offsets are in code points, as in Python. */
export function toAgentStackMessage(report: Report, options: ExportOptions = {}) {
  const { text, spans } = compose(report, options, () => '');
  let units = 0;
  let codePoints = 0;
  const advanceTo = (offset: number) => {
    codePoints += Array.from(text.slice(units, offset)).length;
    units = offset;
    return codePoints;
  };
  const citations = spans.flatMap(({ claim, span }) => {
    const range = { start_index: advanceTo(span.start), end_index: advanceTo(span.end) };
    return claim.sources.map((source) => ({
      ...range,
      url: passageLink(source) ?? null,
      title: source.title ?? source.url,
      description: passageOf(source) ?? null,
    }));
  });
  return {
    kind: 'message',
    messageId: idOf(text),
    role: 'agent',
    parts: [{ kind: 'text', text }],
    extensions: [AGENT_STACK_URI],
    metadata: { [AGENT_STACK_URI]: { citations } },
  };
}
