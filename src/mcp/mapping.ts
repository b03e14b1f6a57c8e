import type { SourceType } from '../contract/source-type.js';
import { parseDate } from '../sources/dates.js';
import { oneLine } from '../sources/reading.js';
import type { Retrieved, ToolCall } from './retrieved.js';

/**
 * Where an unknown tool keeps its sources. Each string is a dotted path into one item of the JSON result, or, after
 * `args.`, into the call's arguments.
 */
export interface ToolMapping {
  /** The path of the list of items. Without it, the result is the item or the list. */
  items?: string;
  url: string;
  /** A string, or a list of separate snippets. Without it, the result's text is the source's. */
  text?: string;
  title?: string;
  publisher?: string;
  publication_date?: string;
  /** Whether the text is the whole source. Default false. */
  complete?: boolean;
  source_type?: SourceType;
}

const at = (value: unknown, path: string) =>
  path.split('.').reduce((inner, name) => (inner as Record<string, unknown> | undefined)?.[name], value);

export function applyMapping(mapping: ToolMapping, call: ToolCall): Retrieved[] {
  const { complete = false, source_type } = mapping;
  const items = mapping.text
    ? call.values.flatMap((value) => (mapping.items ? at(value, mapping.items) : value))
    : [call.values[0]];
  return items.flatMap((item) => {
    const field = (path?: string) => path && at(path.startsWith('args.') ? call : item, path);
    const url = field(mapping.url);
    const texts = mapping.text ? [field(mapping.text)].flat() : [call.texts.join('\n\n')];
    if (typeof url !== 'string' || !texts.every((text) => typeof text === 'string')) {
      const missing = typeof url === 'string' ? mapping.text : mapping.url;
      return [{ url: typeof url === 'string' ? url : call.tool, failure: `The result has no text at "${missing}".` }];
    }
    return texts.map(
      (text): Retrieved => ({
        url,
        text,
        title: oneLine(field(mapping.title)),
        publisher: oneLine(field(mapping.publisher)),
        publication_date: parseDate(field(mapping.publication_date)),
        complete: complete && texts.length === 1,
        ...(source_type && { source_type }),
      }),
    );
  });
}
